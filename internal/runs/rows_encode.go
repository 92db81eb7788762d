package runs

import (
	"encoding/binary"
	"runtime"
	"slices"

	"github.com/lanesort/lanesort/internal/machine/raw"
)

// Encode implements [Batch]. A block is the length of each part of each row, the bytes of
// the rows, and any payload.
func (r *Rows) Encode(block []byte, start, limit, size int) ([]byte, int) {
	text, offsets, parts := r.Text, r.offsets, r.parts
	var touched byte // the cache misses of this short loop overlap, where those of the next would not
	end, total := start, 0
	for ; end < limit; end++ {
		bounds := offsets[parts*r.sorted[end]:][:parts+1]
		from, to := bounds[0], bounds[parts]
		if size -= to - from + parts; size < 0 && end > start {
			break
		}
		block, total = binary.AppendUvarint(block, uint64(bounds[1]-from)), total+to-from
		if parts == 2 {
			block = binary.AppendUvarint(block, uint64(to-bounds[1]))
		}
		if from < to {
			touched |= text[from] | text[to-1]
		}
	}
	runtime.KeepAlive(touched)

	rows := r.sorted[start:end]
	block = slices.Grow(block, total+raw.Size[int64]()*len(rows)+1) // a long row should not make it grow again
	for _, row := range rows {
		block = AppendShort(block, text[offsets[parts*row]:offsets[parts*row+parts]])
	}
	if r.order.HasPayload() {
		for _, row := range rows {
			block = binary.NativeEndian.AppendUint64(block, uint64(r.Carried[row]))
		}
	}
	return block, end
}

// Decode implements [Batch].
func (r *Rows) Decode(block []byte, rows int) {
	held, end, at := len(r.offsets), len(r.Text), 0
	r.offsets = slices.Grow(r.offsets, r.parts*rows)[:held+r.parts*rows]
	added := r.offsets[held:]
	for i := range added {
		length, read := uint64(block[at]), 1
		if length >= 0x80 { // of more than one byte
			length, read = binary.Uvarint(block[at:])
		}
		end, at = end+int(length), at+read
		added[i] = end
	}
	block, size := block[at:], end-len(r.Text)
	r.Text = append(r.Text, block[:size]...)
	r.Carried.Decode(block[size:])
}

// AppendShort is append, but may overwrite more of the capacity. Most rows are then
// copied in one way, where the runtime would guess wrongly among its ways for each length.
func AppendShort(dst, src []byte) []byte {
	const part, most = 16, 48
	if len(src) > most || cap(src) < most || cap(dst)-len(dst) < most {
		return append(dst, src...)
	}
	to, from := dst[len(dst):][:most], src[:most]
	*(*[part]byte)(to) = [part]byte(from)
	*(*[part]byte)(to[part:]) = [part]byte(from[part:])
	*(*[part]byte)(to[2*part:]) = [part]byte(from[2*part:])
	return dst[:len(dst)+len(src)]
}
