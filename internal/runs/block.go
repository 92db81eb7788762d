package runs

import (
	"encoding/binary"
	"hash/crc32"
	"sort"
)

// A block is a header, and then some rows as their batch encodes them. The header is three
// 32-bit numbers: the checksum of all that follows it, the block's size, and its rows.
type block []byte

const (
	sizeAt     = 4
	rowsAt     = 8
	headerSize = 12
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func (b block) size() int64 { return int64(binary.LittleEndian.Uint32(b[sizeAt:])) }
func (b block) rows() int   { return int(binary.LittleEndian.Uint32(b[rowsAt:])) }

func (b block) checksum() uint32 { return crc32.Checksum(b[sizeAt:b.size()], castagnoli) }

func (b block) isIntact() bool {
	return b.size() > headerSize && binary.LittleEndian.Uint32(b) == b.checksum()
}

// appendBlocks appends the first n rows of a sorted batch, in blocks of about some size.
func appendBlocks(data []byte, sorted Batch, n, size int) []byte {
	for at := 0; at < n; {
		start := len(data)
		var end int
		data, end = sorted.Encode(append(data, make([]byte, headerSize)...), at, n, size)
		b := block(data[start:])
		binary.LittleEndian.PutUint32(b[sizeAt:], uint32(len(b)))
		binary.LittleEndian.PutUint32(b[rowsAt:], uint32(end-at))
		binary.LittleEndian.PutUint32(b, b.checksum())
		at = end
	}
	return data
}

// A run is rows in order: blocks that follow each other in a log.
type run struct {
	log        *Log
	start, end int64
	skip       int   // the rows of the first block that are not part of the run
	rows       int64 // the last block may have more
	first      int64 // is added to the positions of its rows
	marks      []mark
}

// A mark is the start of a block, and the rows of the run that precede it.
type mark struct{ offset, row int64 }

// extend appends blocks to a run, which must end its log. It marks one about every stride bytes.
func (r *run) extend(blocks []byte, stride int64) error {
	if r.rows == 0 {
		r.start, r.end = r.log.size, r.log.size
	}
	for b := block(blocks); len(b) > 0; b = b[b.size():] {
		if r.rows == 0 || r.end-r.marks[len(r.marks)-1].offset >= stride {
			r.marks = append(r.marks, mark{r.end, r.rows})
		}
		r.end, r.rows = r.end+b.size(), r.rows+int64(b.rows())
	}
	_, err := r.log.Write(blocks)
	return err
}

// read returns about size bytes of a run from the start of a block on. The first block's
// header is among them, and has a size that the run can hold.
func (r *run) read(offset int64, size int, buffer *[]byte) (block, error) {
	if r.end-offset < headerSize {
		return nil, r.log.explain(errDamaged)
	}
	data, err := r.log.view(offset, int(min(int64(size), r.end-offset)), buffer)
	if b := block(data); err == nil && (b.size() <= headerSize || b.size() > r.end-offset) {
		err = r.log.explain(errDamaged)
	}
	return data, err
}

// decode appends the rows of the block that starts b.
func (r *run) decode(b block, rows Batch, order Order) error {
	if !b.isIntact() {
		return r.log.explain(errDamaged)
	}
	held := rows.Len()
	rows.Decode(b[headerSize:b.size()], b.rows())
	rows.Payload().Shift(order, held, r.first)
	return nil
}

// load appends the rows of the block at some offset.
func (r *run) load(offset int64, rows Batch, order Order, buffer *[]byte) error {
	b, err := r.read(offset, headerSize, buffer)
	if err == nil {
		b, err = r.read(offset, int(b.size()), buffer)
	}
	if err != nil {
		return err
	}
	return r.decode(b, rows, order)
}

// markAfter returns the first mark that follows a row, or else their number.
func (r *run) markAfter(row int64) int {
	return sort.Search(len(r.marks), func(i int) bool { return r.marks[i].row > row })
}

// find returns the start of the block that has a row.
func (r *run) find(row int64, buffer *[]byte) (mark, error) {
	for at := r.marks[r.markAfter(row)-1]; ; {
		b, err := r.read(at.offset, headerSize, buffer)
		if err != nil || row < at.row+int64(b.rows()) {
			return at, err
		}
		// A damaged count would make the run start at another row, so a header is checked before it is used.
		if b, err = r.read(at.offset, int(b.size()), buffer); err != nil {
			return at, err
		} else if !b.isIntact() {
			return at, r.log.explain(errDamaged)
		}
		at = mark{at.offset + b.size(), at.row + int64(b.rows())}
	}
}

// slicesOf returns the rows of each run from one number up to another, as runs that have no marks.
func slicesOf(all []run, from, to []int64) (parts []run, err error) {
	var buffer []byte
	for i, r := range all {
		if from[i] == to[i] {
			continue
		}
		start, err := r.find(from[i], &buffer)
		if err != nil {
			return nil, err
		}
		if next := r.markAfter(to[i] - 1); next < len(r.marks) {
			r.end = r.marks[next].offset
		}
		r.start, r.skip, r.rows, r.marks = start.offset, int(from[i]-start.row), to[i]-from[i], nil
		parts = append(parts, r)
	}
	return parts, nil
}
