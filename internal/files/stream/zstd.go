package stream

import (
	"bufio"
	"errors"
	"fmt"
	"math"

	"github.com/klauspost/compress/zstd"
)

// WindowLimits bound the window of a zstd file: how much of the data that it has given its
// reader must keep in memory. The zero value leaves that to package zstd.
type WindowLimits struct {
	First int64 // for the first frame
	Later int64 // for the others, unless the first has a larger window
}

func (in *Input) decompressZstd() error {
	in.Window = in.firstWindow()
	var opts []zstd.DOption
	if limits := in.windows; limits.First > 0 {
		if in.Window > limits.First {
			return fmt.Errorf("it takes %d MiB of memory to decompress, as a file from zstd --long does: %s", in.Window>>20, moreMemory)
		}
		in.Window = max(in.Window, limits.Later)
		opts = append(opts, zstd.WithDecoderMaxWindow(uint64(in.Window)))
	}
	decoder, err := zstd.NewReader(in.Reader, opts...)
	in.Reader, in.zstd = bufio.NewReader(zstdFrames{decoder}), decoder
	return err
}

const moreMemory = "give more --memory, or pipe it through zstd -dc"

// firstWindow leaves an error for the decoder to meet again.
func (in *Input) firstWindow() int64 {
	start, _ := in.Peek(zstd.HeaderMaxSize)
	var header zstd.Header
	switch err := header.Decode(start); {
	case err != nil:
		return 0
	case header.SingleSegment:
		return int64(min(header.FrameContentSize, math.MaxInt64))
	default:
		return int64(header.WindowSize)
	}
}

// zstdFrames names the cause if a later frame has too large a window.
type zstdFrames struct{ decoder *zstd.Decoder }

func (z zstdFrames) Read(p []byte) (int, error) {
	n, err := z.decoder.Read(p)
	if errors.Is(err, zstd.ErrWindowSizeExceeded) || errors.Is(err, zstd.ErrDecoderSizeExceeded) {
		err = errors.New("a part of it takes too much memory to decompress, as one from zstd --long may: " + moreMemory)
	}
	return n, err
}
