package mpi

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/testing/mpitest"
)

// jobs holds the programs that this binary runs, in place of its tests, when
// its arguments are "job" and a name. Files that need MPI fill it.
var jobs = map[string]func() error{}

// waitsForRankOne holds the ways to wait for a rank that has left.
var waitsForRankOne = map[string]func(*comm.Comm) error{
	"Recv":     func(c *comm.Comm) error { return comm.Recv(c, 1, 0, []int{0}) },
	"Send":     func(c *comm.Comm) error { return comm.Send(c, 1, 0, make([]byte, 1<<20)) },
	"Barrier":  (*comm.Comm).Barrier,
	"Alltoall": func(c *comm.Comm) error { return comm.Alltoall(c.Library(), make([]int, 3), make([]int, 3)) },
}

const doneMarker = "job done\n"

func TestMain(m *testing.M) {
	if len(os.Args) != 3 || os.Args[1] != "job" {
		os.Exit(m.Run())
	}
	if err := jobs[os.Args[2]](); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(3)
	}
	fmt.Print(doneMarker)
}

func TestJobs(t *testing.T) {
	// This binary may lack the files under test. Listing them tells the test
	// cache that the result depends on them.
	for _, dir := range []string{".", "../commtest", "../../hypercube", "../../schedule", "../../dirdir", "../../datamap"} {
		if _, err := os.ReadDir(dir); err != nil {
			t.Fatal(err)
		}
	}
	mpitest.Each(t, func(t *testing.T, m mpitest.MPI) {
		binary := m.BuildTest(t, ".")
		succeeds := func(job string, ranks int) {
			t.Run(job+"/"+strconv.Itoa(ranks), func(t *testing.T) {
				r := m.Run(t, ranks, binary, "job", job)
				if r.ExitCode != 0 || strings.Count(r.Stdout, doneMarker) != ranks || strings.Contains(r.Stdout, "unused env variable") {
					t.Errorf("exit status %d\n%s%s", r.ExitCode, r.Stdout, r.Stderr)
				}
			})
		}
		fails := func(name string, launcher mpitest.MPI, job, want string) {
			t.Run(name, func(t *testing.T) {
				start := time.Now()
				r := launcher.Run(t, 3, binary, "job", job)
				if took := time.Since(start); took > 15*time.Second {
					t.Errorf("the job took %v to end", took)
				}
				if r.ExitCode == 0 || strings.Contains(r.Stdout, doneMarker) || !strings.Contains(r.Stderr, want) {
					t.Errorf("exit status %d, want a failure with %q\n%s%s", r.ExitCode, want, r.Stdout, r.Stderr)
				}
			})
		}

		succeeds("everything", 1)
		succeeds("everything", 2)
		succeeds("everything", 5)
		succeeds("small chunks", 3)
		succeeds("reordered and unbuffered", 2)
		succeeds("misuse", 3)
		succeeds("steps", 3)
		succeeds("drift", 3)
		succeeds("a sender returns", 2)
		succeeds("slow rank", 3)
		for _, job := range []string{"multiple", "serialized", "funneled", "single", "never detached"} {
			succeeds(job, 2)
		}
		for name := range waitsForRankOne {
			fails("left during "+name, m, "left during "+name, "rank 1 has already returned")
		}
		fails("all others left", m, "all others left", "rank 1: comm: RecvSized: mpi: every other rank has already returned")
		fails("error", m, "error", "rank 1: out of luck")
		fails("panic", m, "panic", "rank 1: panic: out of luck")
		fails("kill", m, "kill", "")
		fails("kill in a sort", m, "kill in a sort", "")
		fails("dropped request", m, "dropped request", "rank 1: mpi: 1 requests were never waited for")
		other := mpitest.OpenMPI
		if m.Tag == other.Tag {
			other = mpitest.MPICH
			succeeds("empi", 4)
			t.Run("UCX", func(t *testing.T) {
				// Without a network card, UCX runs only if it may take any transport.
				t.Setenv("OMPI_MCA_pml", "ucx")
				t.Setenv("OMPI_MCA_pml_ucx_tls", "any")
				t.Setenv("OMPI_MCA_pml_ucx_devices", "any")
				t.Setenv("UCX_TLS", "sm,self")
				if r := m.Run(t, 2, binary, "job", "nil dereference"); r.ExitCode != 0 {
					t.Errorf("exit status %d\n%s", r.ExitCode, r.Stderr)
				}
			})
		}
		succeeds("nil dereference", 2)
		fails("wrong launcher", other, "everything", "the launcher started 3 ranks, but "+m.Name)
		if os.Getenv("LANESORT_TEST_HUGE") != "" {
			succeeds("huge message", 2)
		}
	})
}

func TestWithoutMPI(t *testing.T) {
	if Implementation() != "" {
		t.Skip("MPI is built in")
	}
	err := Run(func(*comm.Comm) error { panic("the body ran") })
	if err == nil || !strings.Contains(err.Error(), "-tags mpi") {
		t.Errorf("Run: %v, want an error that names the build tag", err)
	}
}
