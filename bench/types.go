package bench

import (
	"golang.org/x/exp/constraints"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/sortkernels"
)

// typed is the code that depends on the type of the keys.
type typed struct {
	size     int // of a key, in bytes
	race     func(cfg Config, j job, in *input) ([]Row, error)
	newSort  func(c *comm.Comm, j job, in *input) (trial, error)
	explain  func(n int, payload bool, opts ...sortkernels.Option) sortkernels.Choice
	isNarrow func(in *input, n int64) (bool, error) // nil for floats
}

var byType = map[string]typed{
	"int8": integers[int8](), "uint8": integers[uint8](),
	"int16": integers[int16](), "uint16": integers[uint16](),
	"int32": integers[int32](), "uint32": integers[uint32](),
	"int64": integers[int64](), "uint64": integers[uint64](),
	"float32": floats[float32](), "float64": floats[float64](),
}

func integers[K constraints.Integer]() typed {
	return typed{raw.Size[K](), raceKernels[K], newIntegerSort[K], sortkernels.Explain[K], isNarrow[K]}
}

func floats[K constraints.Float]() typed {
	return typed{raw.Size[K](), raceKernels[K], newHypercubeSort[K], sortkernels.Explain[K], nil}
}
