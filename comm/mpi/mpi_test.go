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
				if r.ExitCode != 0 || strings.Count(r.Stdout, doneMarker) != ranks {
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
		succeeds("initialised by the program", 3)
		fails("error", m, "error", "rank 1: out of luck")
		fails("panic", m, "panic", "rank 1: panic: out of luck")
		fails("kill", m, "kill", "")
		fails("kill in a sort", m, "kill in a sort", "")
		fails("dropped request", m, "dropped request", "rank 1: mpi: 1 requests were never waited for")
		other := mpitest.OpenMPI
		if m.Tag == other.Tag {
			other = mpitest.MPICH
			succeeds("empi", 4)
		}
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

func TestLaunched(t *testing.T) {
	variables := []string{"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "PMIX_RANK"}
	for _, set := range append(variables, "none") {
		for _, name := range variables {
			t.Setenv(name, "")
			if name == set {
				t.Setenv(name, "2")
			}
		}
		if got := Launched(); got != (set != "none") {
			t.Errorf("with %s set, Launched() = %v", set, got)
		}
	}
}
