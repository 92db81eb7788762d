package invocation

import (
	"fmt"
	"hash/crc32"
	"io"
	"os"

	"github.com/lanesort/lanesort/internal/files/stream"
)

const (
	sampleBlocks = 16       // each costs every rank a seek, perhaps on a shared file system
	blockBytes   = 16 << 10 // many rows, and hardly slower to read than one
)

// An Input is a path, and a sample of what this process finds there.
type Input struct {
	Path
	IsSampled bool // false for a pipe, and for a file that cannot be read
	Size      int64
	Checksum  uint32 // of the sample
}

// InputOf samples an input if it is a regular file, as standard input may be too. It
// leaves any error for the rank that reads the input to report.
func InputOf(name string) Input {
	in := Input{Path: PathOf(name)}
	file := os.Stdin
	if name != stream.Stdio {
		if stream.IsPipe(name) { // opening it could block, or end its writer
			return in
		}
		var err error
		if file, err = os.Open(name); err != nil {
			return in
		}
		defer file.Close()
	}
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		in.Size = info.Size()
		in.Checksum, err = sampleChecksum(file, in.Size)
		in.IsSampled = err == nil
	}
	return in
}

// sampleChecksum sums evenly spaced blocks from the first byte of a file to the last. They
// cover all of a file of up to sampleBlocks*blockBytes.
func sampleChecksum(file io.ReaderAt, size int64) (uint32, error) {
	sum := crc32.NewIEEE()
	block := make([]byte, min(blockBytes, size))
	lastStart := size - int64(len(block))
	for i := range int64(sampleBlocks) {
		if _, err := file.ReadAt(block, lastStart*i/(sampleBlocks-1)); err != nil {
			return 0, err
		}
		sum.Write(block)
	}
	return sum.Sum32(), nil
}

func (in Input) compareContent(first Input) error {
	if !in.IsSampled || !first.IsSampled || in.Size == first.Size && in.Checksum == first.Checksum {
		return nil
	}
	if in.Name == stream.Stdio {
		return fmt.Errorf("standard input differs from that of rank 0, which alone is read (%s, against %s): name all the files on every rank",
			in.describeContent(), first.describeContent())
	}
	return fmt.Errorf("%q differs from the file that rank 0 has (%q has %s, against %q with %s): the path must lead to the same file on every host",
		in.Name, in.Resolved, in.describeContent(), first.Resolved, first.describeContent())
}

func (in Input) describeContent() string {
	return fmt.Sprintf("%d bytes and checksum %08x", in.Size, in.Checksum)
}
