package bench

import (
	"fmt"

	"golang.org/x/exp/constraints"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/files/keyfile"
	"github.com/lanesort/lanesort/sortkernels"
)

// A job is one case of a suite.
type job struct {
	algorithm    string // empty in the kernel suite, where all share the job
	keyType      keyfile.Type
	distribution string
	payload      string
	scaling      string
	size         int64
	ranks        int
}

// keys returns the number of keys on all ranks.
func (j job) keys() int64 {
	if j.scaling == weak {
		return j.size * int64(j.ranks)
	}
	return j.size
}

// share returns a rank's part of the keys.
func (j job) share(rank int) (first, length int64) {
	i, each, extra := int64(rank), j.keys()/int64(j.ranks), j.keys()%int64(j.ranks)
	if i < extra {
		return i * (each + 1), each + 1
	}
	return i*each + extra, each
}

func (j job) carries() bool { return j.payload == indexPayload }

func (j job) String() string {
	s := fmt.Sprintf("%d %v keys (%s, payload %s)", j.keys(), j.keyType, j.distribution, j.payload)
	if j.algorithm == "" {
		return s
	}
	return fmt.Sprintf("%s of %s on %s", j.algorithm, s, count(j.ranks, "rank"))
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// cross returns a job like base for each combination, the last list varying
// fastest.
func cross(base job, types, distributions, payloads []string, sizes []int64) (jobs []job) {
	for _, name := range types {
		base.keyType, _ = keyfile.ParseType(name) // Config.check has seen it
		for _, base.distribution = range distributions {
			for _, base.payload = range payloads {
				for _, base.size = range sizes {
					jobs = append(jobs, base)
				}
			}
		}
	}
	return jobs
}

// typed is the code that depends on the type of the keys.
type typed struct {
	race     func(cfg Config, j job, in *input) ([]Row, error)
	newSort  func(c *comm.Comm, j job, in *input) (trial, error)
	explain  func(n int, payload bool, opts ...sortkernels.Option) sortkernels.Choice
	isNarrow func(in *input, n int64) (bool, error) // nil for floats
}

var byType = map[keyfile.Type]typed{
	keyfile.TypeOf[int8](): integers[int8](), keyfile.TypeOf[uint8](): integers[uint8](),
	keyfile.TypeOf[int16](): integers[int16](), keyfile.TypeOf[uint16](): integers[uint16](),
	keyfile.TypeOf[int32](): integers[int32](), keyfile.TypeOf[uint32](): integers[uint32](),
	keyfile.TypeOf[int64](): integers[int64](), keyfile.TypeOf[uint64](): integers[uint64](),
	keyfile.TypeOf[float32](): floats[float32](), keyfile.TypeOf[float64](): floats[float64](),
}

func integers[K constraints.Integer]() typed {
	return typed{raceKernels[K], newIntegerSort[K], sortkernels.Explain[K], isNarrow[K]}
}

func floats[K constraints.Float]() typed {
	return typed{raceKernels[K], newHypercubeSort[K], sortkernels.Explain[K], nil}
}
