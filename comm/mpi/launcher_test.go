package mpi

import (
	"fmt"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/lanesort/lanesort/comm"
)

// setLauncher leaves only the given NAME=VALUE pairs of the launchers' variables.
func setLauncher(t *testing.T, pairs string) {
	t.Setenv(slurmTasks, "")
	for _, l := range launchers {
		for _, name := range []string{l.mark, l.size, l.localSize, l.rank} {
			if name != "" {
				t.Setenv(name, "")
			}
		}
	}
	for pair := range strings.FieldsSeq(pairs) {
		name, value, _ := strings.Cut(pair, "=")
		t.Setenv(name, value)
	}
}

func TestLaunchers(t *testing.T) {
	for _, test := range []struct {
		name, environment string
		launched          bool
		started           string // as the error for a world of one rank has it
	}{
		{"a shell", "", false, ""},
		{"Open MPI", "OMPI_COMM_WORLD_SIZE=3 PMIX_RANK=0", true, "3"},
		{"Open MPI, one rank", "OMPI_COMM_WORLD_SIZE=1 PMIX_RANK=0", true, ""},
		{"Hydra", "PMI_SIZE=4 MPI_LOCALNRANKS=2", true, "4"},
		{"Hydra with a port", "PMI_PORT=host:1 PMI_ID=0 MPI_LOCALNRANKS=2", true, "at least 2"},
		{"Hydra with a port, a rank a host", "PMI_PORT=host:1 PMI_ID=4 MPI_LOCALNRANKS=1", true, "at least 5"},
		{"PALS", "PALS_RANKID=0 PALS_LOCAL_SIZE=8", true, "at least 8"},
		{"srun with PMIx", "PMIX_RANK=0 SLURM_STEP_NUM_TASKS=6", true, "6"},
		{"srun with PMI-2", "PMI_SIZE=6 SLURM_STEP_NUM_TASKS=6", true, "6"},
		{"a shell under srun", "PMIX_RANK=0 SLURM_STEP_NUM_TASKS=1", false, ""},
		{"mpirun in that shell", "OMPI_COMM_WORLD_SIZE=2 PMIX_RANK=0 SLURM_STEP_NUM_TASKS=1", true, "2"},
		{"Hydra in that shell", "PMI_SIZE=2 MPI_LOCALNRANKS=2 PMIX_RANK=0 SLURM_STEP_NUM_TASKS=1", true, "2"},
		{"srun on a Cray", "PALS_RANKID=0 PMI_SIZE=6 SLURM_STEP_NUM_TASKS=6", true, "6"},
		{"a shell under srun on a Cray", "PALS_RANKID=0 PMI_SIZE=1 SLURM_STEP_NUM_TASKS=1", false, ""},
		{"that shell under an older Slurm", "PALS_RANKID=0 SLURM_STEP_NUM_TASKS=1", false, ""},
		{"PALS in that shell", "PALS_RANKID=0 PMI_SIZE=4 PALS_LOCAL_SIZE=1 SLURM_STEP_NUM_TASKS=1", true, "4"},
		{"PALS with that shell's size", "PALS_RANKID=0 PMI_SIZE=1 PALS_LOCAL_SIZE=2 SLURM_STEP_NUM_TASKS=1", true, "at least 2"},
		{"PALS in that shell, a rank a host", "PALS_RANKID=2 PALS_LOCAL_SIZE=1 SLURM_STEP_NUM_TASKS=1", true, "at least 3"},
		{"PALS, one rank", "PALS_RANKID=0 PALS_LOCAL_SIZE=1", true, ""},
	} {
		setLauncher(t, test.environment)
		if got := Launched(); got != test.launched {
			t.Errorf("%s: Launched() = %v", test.name, got)
		}
		err := checkLaunched(1)
		if test.started == "" && err != nil || test.started != "" && !strings.Contains(fmt.Sprint(err), "started "+test.started+" ranks") {
			t.Errorf("%s: %v, want %q ranks", test.name, err, test.started)
		}
	}
}

func TestRunAnywhereWithoutLauncher(t *testing.T) {
	setLauncher(t, "")
	var ran atomic.Int64
	err := RunAnywhere(3, func(c *comm.Comm) error {
		ran.Add(1)
		return c.Barrier()
	})
	if err != nil || ran.Load() != 3 {
		t.Errorf("%d ranks ran: %v", ran.Load(), err)
	}
}

func TestPrepareKeepsTheUsersSettings(t *testing.T) {
	for _, settings := range []map[string]string{noRegistrationCaches, noSignalHandlers} {
		for name := range settings {
			t.Setenv(name, "") // to have it restored
			os.Unsetenv(name)
		}
	}
	t.Setenv("UCX_RCACHE_ENABLE", "y")
	if err := Prepare(); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"UCX_RCACHE_ENABLE": "y", "FI_MR_CACHE_MONITOR": "disabled"} {
		if got, set := os.LookupEnv(name); !set || got != want {
			t.Errorf("%s is %q (set: %v), want %q", name, got, set, want)
		}
	}
}
