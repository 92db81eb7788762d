package filesort

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/lanesort/lanesort/cmd/lanesort/internal/table"
	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/local"
	"github.com/lanesort/lanesort/internal/files/keyfile"
	"github.com/lanesort/lanesort/internal/files/sheet"
	"github.com/lanesort/lanesort/internal/files/stream"
	"github.com/lanesort/lanesort/internal/runs"
	"github.com/lanesort/lanesort/sortkernels"
)

func encode[K sortkernels.Key](name string, keys []K) []byte {
	format, _ := stream.FormatOf(name)
	format = cmp.Or(format, stream.Text)
	numbers := keyfile.New(keyfile.Options{Type: keyfile.TypeOf[K]()}, sheet.Options{})
	batch := numbers.NewBatch()
	keyfile.SetSorted(batch, keys, nil)
	return slices.Concat(numbers.Heading(format, int64(len(keys))), numbers.Print(format, new([]byte), batch, 0, len(keys)))
}

const ampleMemory = 1 << 30

// runJob runs a job on some ranks in the current folder, and returns its output.
func runJob(job Job, ranks int) (out []byte, report Report, err error) {
	job.Threads, job.Memory, job.TempDir = max(job.Threads, 1), cmp.Or(job.Memory, ampleMemory), "."
	err = local.Run(ranks, func(c *comm.Comm) error {
		r, err := Run(c, job)
		if c.Rank() == root {
			report = r
		}
		return err
	})
	if err == nil {
		out, err = os.ReadFile(job.Out)
	}
	return out, report, err
}

func writeFile(t *testing.T, name string, content []byte) {
	t.Helper()
	if err := os.WriteFile(name, content, 0o600); err != nil {
		t.Fatal(err)
	}
}

func sequence(n int) []int64 {
	var positions runs.Payload
	positions.Start(runs.Order{Positions: true}, n)
	return positions
}

// checkSort compares a sort and an argsort of keys with the standard library's.
func checkSort[K sortkernels.Key](t *testing.T, in, out string, ranks int, keys []K) {
	t.Helper()
	positions := sequence(len(keys))
	slices.SortStableFunc(positions, func(a, b int64) int { return cmp.Compare(keys[a], keys[b]) })
	sorted := slices.Sorted(slices.Values(keys))

	for argsort, want := range map[bool][]byte{false: encode(out, sorted), true: encode(out, positions)} {
		t.Chdir(t.TempDir())
		writeFile(t, in, encode(in, keys))
		job := Job{In: []string{in}, Out: out, Options: table.Options{Type: keyfile.TypeOf[K](), Order: runs.Order{Positions: argsort}}}
		got, report, err := runJob(job, ranks)
		if err != nil || !bytes.Equal(got, want) || report.Subject != fmt.Sprintf("%d %v keys", len(keys), job.Type) {
			t.Errorf("%+v, %d keys, %d ranks: wrote %.40q, %v, and says %v; want %.40q", job, len(keys), ranks, got, err, report, want)
		}
	}
}

// keysWithTies returns keys that wrap round to both ends of an integer type.
func keysWithTies[K sortkernels.Key](n int) []K {
	random := rand.New(rand.NewPCG(1, 2))
	keys := make([]K, n)
	for i := range keys {
		keys[i] = K(random.IntN(100) - 50)
	}
	return keys
}

func TestEveryPairOfFormats(t *testing.T) {
	names := []string{"keys.npy", "keys.bin", "keys.txt"}
	for _, in := range names {
		for _, out := range names {
			for _, ranks := range []int{1, 3, 4} {
				for _, n := range []int{0, 2, 1001} {
					checkSort(t, in, out, ranks, keysWithTies[int32](n))
				}
			}
		}
	}
}

func TestEveryType(t *testing.T) {
	for _, test := range []func(*testing.T){
		checkType[int8], checkType[int16], checkType[int32], checkType[int64],
		checkType[uint8], checkType[uint16], checkType[uint32], checkType[uint64],
		checkType[float32], checkType[float64],
	} {
		test(t)
	}
	checkSort(t, "in.npy", "out.txt", 3, []float64{1, math.NaN(), math.Inf(-1), math.NaN(), -1})
}

func checkType[K sortkernels.Key](t *testing.T) {
	for _, ranks := range []int{1, 3} {
		checkSort(t, "in.npy", "out.npy", ranks, keysWithTies[K](500))
		checkSort(t, "in.txt", "out.txt", ranks, keysWithTies[K](500))
	}
}

func TestSharesOfSeveralBlocks(t *testing.T) {
	checkSort(t, "in.bin", "out.txt", 2, keysWithTies[int8](messageBytes/2))
}

func TestFailureReachesEveryRank(t *testing.T) {
	t.Chdir(t.TempDir())
	err := local.Run(3, func(c *comm.Comm) error {
		_, err := Run(c, Job{In: []string{"absent"}, Out: "out"})
		if _, agreed := errors.AsType[Failure](err); !agreed || c.Rank() == root && !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("rank %d got %#v, want a Failure for the missing file", c.Rank(), err)
		}
		return c.Barrier()
	})
	if err != nil {
		t.Errorf("the communicator was left unusable: %v", err)
	}
}
