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

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/local"
	"github.com/lanesort/lanesort/internal/files/keyfile"
	"github.com/lanesort/lanesort/sortkernels"
)

func encode[K sortkernels.Key](t *testing.T, name string, keys []K) []byte {
	t.Helper()
	format := keyfile.FormatOf(name)
	file := bytes.NewBuffer(keyfile.Header(format, keyfile.TypeOf[K](), int64(len(keys))))
	if err := keyfile.Write(file, format, keys); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

// checkSort compares a sort and an argsort of keys with the standard library's.
func checkSort[K sortkernels.Key](t *testing.T, in, out string, ranks int, keys []K) {
	t.Helper()
	positions := sequence(0, len(keys))
	slices.SortStableFunc(positions, func(a, b int64) int { return cmp.Compare(keys[a], keys[b]) })
	sorted := slices.Sorted(slices.Values(keys))

	for argsort, want := range map[bool][]byte{false: encode(t, out, sorted), true: encode(t, out, positions)} {
		t.Chdir(t.TempDir())
		if err := os.WriteFile(in, encode(t, in, keys), 0o600); err != nil {
			t.Fatal(err)
		}
		job := Job{In: in, Out: out, Type: keyfile.TypeOf[K](), Argsort: argsort}
		err := local.Run(ranks, func(c *comm.Comm) error {
			report, err := Run(c, job)
			if err == nil && (report.Keys != int64(len(keys)) || report.Type != job.Type) {
				return fmt.Errorf("the report is %v", report)
			}
			return err
		})
		if got, _ := os.ReadFile(out); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%+v, %d keys, %d ranks: wrote %.40q, %v; want %.40q", job, len(keys), ranks, got, err, want)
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
	checkSort(t, "in.npy", "out.npy", 3, keysWithTies[K](500))
	checkSort(t, "in.txt", "out.txt", 3, keysWithTies[K](500))
}

func TestSharesOfSeveralBlocks(t *testing.T) {
	checkSort(t, "in.bin", "out.txt", 2, keysWithTies[int8](2*blockKeys+3))
}

func TestFailureReachesEveryRank(t *testing.T) {
	t.Chdir(t.TempDir())
	err := local.Run(3, func(c *comm.Comm) error {
		_, err := Run(c, Job{In: "absent", Out: "out"})
		if _, agreed := errors.AsType[Failure](err); !agreed || c.Rank() == root && !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("rank %d got %#v, want a Failure for the missing file", c.Rank(), err)
		}
		return c.Barrier()
	})
	if err != nil {
		t.Errorf("the communicator was left unusable: %v", err)
	}
}
