package sortkernels

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/lanesort/lanesort/internal/machine/raw"
)

var update = flag.Bool("update", false, "record this machine's results in testdata")

// The reference fixes what a sort gives, but not how a selection arranges the rest. The
// other tests compare that among one machine's kernels, and this one among machines.
func TestArrangementsAreThoseOfOtherMachines(t *testing.T) {
	const path = "testdata/arrangements.txt" // recorded on amd64
	digests := func() string {
		return arrangementsOf[uint8]() + arrangementsOf[int16]() + arrangementsOf[uint32]() + arrangementsOf[int32]() +
			arrangementsOf[float32]() + arrangementsOf[uint64]() + arrangementsOf[int64]() + arrangementsOf[float64]()
	}
	if *update {
		if err := os.WriteFile(path, []byte(digests()), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, v := range untuned(ascending) {
		asDefault(v.plan, func() {
			if got := digests(); !slices.Equal(strings.Fields(got), strings.Fields(string(want))) {
				t.Errorf("%s gives:\n%sand %s has:\n%s", v.name, got, path, want)
			}
		})
	}
}

// arrangementsOf returns a line with a digest of what selections leave of keys of one type.
func arrangementsOf[K Key]() string {
	r, digest := rand.New(rand.NewPCG(1, 2)), sha256.New()
	for _, n := range []int{7, 129, 1000, 4099, 70_001} { // the last makes a partition pause
		// Random bits are the same everywhere, which arithmetic on floats need not be.
		bits := make([]uint64, n)
		for i := range bits {
			bits[i] = r.Uint64()
		}
		distinct := raw.Slice[K](bits)[:n]
		for _, keys := range [][]K{distinct, drawFrom(slices.Concat(specials[K](), distinct[:5]), n, r)} {
			for _, arrange := range []func([]K){
				func(keys []K) { Select(keys, n/3) },
				func(keys []K) { PartialSort(keys, n/50) },
				func(keys []K) { Partition(keys, keys[n/2]) },
			} {
				got := slices.Clone(keys)
				arrange(got)
				digest.Write(raw.Bytes(got))
			}
		}
	}
	return fmt.Sprintf("%T %x\n", K(0), digest.Sum(nil))
}
