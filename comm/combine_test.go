package comm_test

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/testing/faulttest"
)

// reduces checks every reduction of three ranks' values. Of[i] is the result on the first i.
func reduces[T comparable](c *comm.Comm, op comm.Op, values [3]T, of [4]T) error {
	me := c.Rank()
	got, want := slices.Repeat(values[me:me+1], 5), []T{values[me], of[3], of[me+1], of[me], of[3]}
	if me == 1 {
		want[0] = of[3]
	}
	err := cmp.Or(comm.Reduce(c, 1, got[:1], op), comm.Allreduce(c, got[1:2], op), comm.Scan(c, got[2:3], op),
		comm.Exscan(c, got[3:4], op), comm.ReduceScatter(c, slices.Repeat(values[me:me+1], 3), got[4:], op))
	if err == nil && !slices.Equal(got, want) {
		return fmt.Errorf("%v of %v: got %v, want %v", op, values, got, want)
	}
	return err
}

func TestComplexNumbersAndVectors(t *testing.T) {
	type point struct{ X, Y int8 }
	inf := math.Inf(1)
	for seed := range uint64(3) {
		err := faulttest.RunOnAny(3, seed, func(c *comm.Comm) error {
			return cmp.Or(
				reduces(c, comm.Sum, [3]complex64{1, 2i, 3 - 1i}, [4]complex64{0, 1, 1 + 2i, 4 + 1i}),
				reduces(c, comm.Prod, [3][1]complex128{{1i}, {1 + 1i}, {2i}}, [4][1]complex128{{1}, {1i}, {-1 + 1i}, {-2 - 2i}}),
				reduces(c, comm.Sum, [3][3]float64{{1, 2, 3}, {10, 20, 30}, {0, 0, -3}}, [4][3]float64{{}, {1, 2, 3}, {11, 22, 33}, {11, 22, 30}}),
				reduces(c, comm.Min, [3][2]float64{{1, 5}, {2, 4}, {0, 6}}, [4][2]float64{{inf, inf}, {1, 5}, {1, 4}, {0, 4}}),
				reduces(c, comm.Max, [3]point{{-1, 5}, {2, 4}, {0, 6}}, [4]point{{-128, -128}, {-1, 5}, {2, 5}, {2, 6}}))
		})
		if err != nil {
			t.Error(err)
		}
	}
}

func TestTypesThatCannotBeCombined(t *testing.T) {
	type unlike struct {
		Count int64
		Sum   float64
	}
	err := faulttest.RunOnAny(2, 2, func(c *comm.Comm) error {
		for _, test := range []struct {
			err  error
			want string
		}{
			{comm.Allreduce(c, []complex128{1}, comm.Max), "Allreduce: a complex128 is complex, and so has no minimum"},
			{comm.Scan(c, []bool{true}, comm.Sum), "a bool is not a number"},
			{comm.Exscan(c, []unlike{{}}, comm.Sum), "numbers of one type"},
			{comm.Reduce(c, 0, [][0]int{{}}, comm.Sum), "a [0]int is not a number"},
			{comm.Allreduce(c, []string{""}, comm.Min), "holds pointers"},
		} {
			if !strings.Contains(fmt.Sprint(test.err), test.want) {
				return fmt.Errorf("got %w, want %q", test.err, test.want)
			}
		}
		return c.Barrier()
	})
	if err != nil {
		t.Error(err)
	}
}
