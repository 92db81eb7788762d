package runs

import (
	"encoding/binary"
	"runtime"
	"slices"

	"github.com/lanesort/lanesort/internal/machine/raw"
)

// Ragged is strings of bytes, end to end.
type Ragged struct {
	Bytes   []byte
	Offsets []int // where each starts, and the last one ends
}

// Len returns the number of strings.
func (r *Ragged) Len() int { return len(r.Offsets) - 1 }

// At returns string i.
func (r *Ragged) At(i int) []byte { return r.Bytes[r.Offsets[i]:r.Offsets[i+1]] }

func (r *Ragged) size(start, end int) int { return r.Offsets[end] - r.Offsets[start] }

func (r *Ragged) reset() { r.Bytes, r.Offsets = r.Bytes[:0], append(r.Offsets[:0], 0) }

// Grow makes room for some more strings and bytes.
func (r *Ragged) Grow(strings, bytes int) {
	r.Bytes, r.Offsets = slices.Grow(r.Bytes, bytes), slices.Grow(r.Offsets, strings)
}

// Take makes an empty r the strings of one size that some bytes hold, and returns the memory that it had.
func (r *Ragged) Take(bytes []byte, size int) (old []byte) {
	for end := size; end <= len(bytes); end += size {
		r.Offsets = append(r.Offsets, end)
	}
	old, r.Bytes = r.Bytes, bytes
	return old
}

// End makes a string of the bytes that follow the last one.
func (r *Ragged) End() { r.Offsets = append(r.Offsets, len(r.Bytes)) }

func (r *Ragged) append(from *Ragged, start, end int) {
	held, shift := len(r.Offsets), len(r.Bytes)-from.Offsets[start]
	r.Bytes = append(r.Bytes, from.Bytes[from.Offsets[start]:from.Offsets[end]]...)
	r.Offsets = append(r.Offsets, from.Offsets[start+1:end+1]...)
	added := r.Offsets[held:]
	for i := range added {
		added[i] += shift
	}
}

func (r *Ragged) texts(dst []string, rows []int) {
	text, offsets, dst := raw.String(r.Bytes), r.Offsets, dst[:len(rows)]
	for i, row := range rows {
		dst[i] = text[offsets[row]:offsets[row+1]]
	}
}

// encode appends the lengths of some strings to a block, and then their bytes.
func (r *Ragged) encode(block []byte, rows []int) []byte {
	var touched byte // the cache misses of this short loop overlap, where those of the next would not
	for _, row := range rows {
		text := r.At(row)
		block = binary.AppendUvarint(block, uint64(len(text)))
		if len(text) > 0 {
			touched |= text[0] | text[len(text)-1]
		}
	}
	runtime.KeepAlive(touched)
	for _, row := range rows {
		block = AppendShort(block, r.At(row))
	}
	return block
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

// decode appends the n strings that start a block, and returns the rest of that.
func (r *Ragged) decode(block []byte, n int) []byte {
	held, end := len(r.Offsets), len(r.Bytes)
	r.Offsets = slices.Grow(r.Offsets, n)[:held+n]
	added := r.Offsets[held:]
	at := 0
	for i := range added {
		length, read := uint64(block[at]), 1
		if length >= 0x80 { // of more than one byte
			length, read = binary.Uvarint(block[at:])
		}
		end, at = end+int(length), at+read
		added[i] = end
	}
	block, size := block[at:], end-len(r.Bytes)
	r.Bytes = append(r.Bytes, block[:size]...)
	return block[size:]
}
