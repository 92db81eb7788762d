package keyfile

import (
	"errors"
	"fmt"
	"slices"

	"github.com/lanesort/lanesort/internal/files/npy"
	"github.com/lanesort/lanesort/internal/files/stream"
	"github.com/lanesort/lanesort/internal/machine/raw"
)

// An array is a binary input.
type array struct {
	*npy.Cutter
	dtype   npy.Dtype // little-endian
	swapped bool      // its byte order is not the host's
}

func (n *Numbers) openArray(in *stream.Input) (*array, error) {
	if err := n.sheets.CheckBinary(); err != nil {
		return nil, err
	}
	h, cutter, err := cutterOf(in, n.opts.Type)
	if err != nil {
		return nil, err
	}
	a := &array{Cutter: cutter, swapped: h.BigEndian != npy.HostIsBigEndian}
	h.BigEndian = false
	a.dtype = h.Dtype
	n.Merge(Survey{Array: h})
	if first := n.survey.Array.Dtype; first != a.dtype {
		return nil, fmt.Errorf("it holds %v, but the first input holds %v", a.dtype, first)
	}
	a.RowWeight = keyWeight(heldAs(a.dtype), n.opts.Order.HasPayload())
	return a, nil
}

func cutterOf(in *stream.Input, t Type) (npy.Header, *npy.Cutter, error) {
	if in.Format == stream.Raw {
		if !t.known() {
			return npy.Header{}, nil, errors.New("a .bin file does not record the type of its keys: give --type")
		}
		cutter, err := npy.NewRawCutter(in, t.dtype())
		return npy.Header{Dtype: t.dtype(), Shape: []int64{0}}, cutter, err
	}
	h, offset, err := npy.ReadHeader(in)
	if err != nil {
		return h, nil, err
	}
	switch axis, isVector := h.LongAxis(); {
	case h.List != "":
		return h, nil, errors.New("it has a structured dtype: name a field to sort by with --by")
	case !h.IsNumber():
		return h, nil, npy.Unsupported(h.Descr())
	case t.known() && (t.kind != h.Kind || t.Size() != h.Size):
		return h, nil, fmt.Errorf("it holds %v, but --type says %v", h.Dtype, t)
	case !isVector:
		return h, nil, fmt.Errorf("its shape is %s: give the number of a column to sort its rows by with --by", h.Tuple())
	default:
		cutter, err := npy.NewCutter(in, h, offset, axis)
		return h, cutter, err
	}
}

// Parse takes the memory of the chunk, and gives it that of the batch.
func (a *array) Parse(c *stream.Chunk, keys *Keys) error {
	keys.Type = heldAs(a.dtype)
	keys.data, c.Data = a.decode(c.Data, keys.data)
	keys.payload.Start(keys.order, keys.Len())
	return nil
}

// decode turns the bytes of a file into keys. It returns them, and the buffer that is free.
func (a *array) decode(data, spare []byte) (keys, free []byte) {
	if a.swapped {
		npy.SwapBytes(data, a.dtype.Size)
	}
	if a.dtype != half {
		return data, spare
	}
	spare = slices.Grow(spare[:0], 2*len(data))[:2*len(data)]
	singles := raw.Slice[uint32](spare)
	for i, h := range raw.Slice[uint16](data) {
		singles[i] = npy.Widen(h)
	}
	return spare, data
}
