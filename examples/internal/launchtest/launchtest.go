// Package launchtest checks what an example prints.
package launchtest

import (
	"io"
	"strings"
	"testing"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/testing/faulttest"
	"github.com/lanesort/lanesort/internal/testing/mpitest"
)

// InProcess checks that body prints want on various numbers of ranks, some of
// which reorder their messages.
func InProcess(t *testing.T, want string, body func(*comm.Comm, io.Writer) error) {
	t.Helper()
	for _, ranks := range []int{1, 2, 3, 4, 6, 9, 17} {
		var got strings.Builder
		err := faulttest.RunOnAny(ranks, uint64(ranks), func(c *comm.Comm) error { return body(c, &got) })
		if err != nil || got.String() != want {
			t.Errorf("%d ranks: error %v, and output\n%swant\n%s", ranks, err, &got, want)
		}
	}
}

// UnderMPI checks that the command in the current directory prints want on four
// ranks of each MPI.
func UnderMPI(t *testing.T, want string, args ...string) {
	mpitest.Each(t, func(t *testing.T, m mpitest.MPI) {
		if r := m.Run(t, 4, m.Build(t, "."), args...); r.ExitCode != 0 || r.Stdout != want {
			t.Errorf("exit status %d, and output\n%s%swant\n%s", r.ExitCode, r.Stdout, r.Stderr, want)
		}
	})
}
