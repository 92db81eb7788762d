package mpi

import (
	"fmt"
	"os"
	"strconv"
)

// A launcher is known by the environment variables that it gives each process.
type launcher struct {
	mark      string // set by it, and by none that comes later in the table
	size      string // the number of ranks
	localSize string // the number on this host
	rank      string
	maybeStep bool // Slurm sets the mark too, even for a shell
}

// launchers has the inner ones first: an mpirun may itself run in a Slurm step.
var launchers = []launcher{
	{mark: "OMPI_COMM_WORLD_SIZE", size: "OMPI_COMM_WORLD_SIZE"},
	// Hydra serves MPICH and Intel MPI. With -pmi-port it does not tell the size.
	{mark: "PMI_PORT", localSize: "MPI_LOCALNRANKS", rank: "PMI_ID"},
	{mark: "MPI_LOCALNRANKS", size: "PMI_SIZE", localSize: "MPI_LOCALNRANKS"},
	{mark: "PALS_RANKID", size: "PMI_SIZE", localSize: "PALS_LOCAL_SIZE", rank: "PALS_RANKID", maybeStep: true}, // HPE Cray
	{mark: "PMI_SIZE", size: "PMI_SIZE", maybeStep: true},
	{mark: "PMIX_RANK", size: slurmTasks, rank: "PMIX_RANK", maybeStep: true},
}

const slurmTasks = "SLURM_STEP_NUM_TASKS"

// Launched reports whether an MPI launcher, such as mpirun, started this
// process. It works whether or not MPI is built in. A Slurm step of one task does
// not count, since that is also how an interactive shell starts.
func Launched() bool {
	_, found := findLauncher()
	return found
}

func findLauncher() (launcher, bool) {
	for _, l := range launchers {
		if os.Getenv(l.mark) != "" {
			// A launcher inside a step inherits its count of tasks, but tells of more ranks.
			isLoneTask := l.maybeStep && os.Getenv(slurmTasks) == "1" && l.fewestRanks() == 1
			return l, !isLoneTask
		}
	}
	return launcher{}, false
}

// fewestRanks returns how many ranks the launcher's variables prove to exist.
func (l launcher) fewestRanks() int {
	return max(number(l.size), number(l.localSize), number(l.rank)+1)
}

// checkLaunched returns an error if MPI sees fewer ranks than were started. Under
// another MPI's launcher, every process would be a job of its own.
func checkLaunched(seen int) error {
	l, found := findLauncher()
	if !found {
		return nil
	}
	started, how := l.fewestRanks(), ""
	if started != number(l.size) {
		how = "at least "
	}
	if seen < started {
		return fmt.Errorf("mpi: the launcher started %s%d ranks, but %s sees %d; use the mpirun of that MPI",
			how, started, implementation(), seen)
	}
	return nil
}

// number returns the value of an environment variable, or 0 if it has none.
func number(variable string) int {
	n, _ := strconv.Atoi(os.Getenv(variable))
	return n
}
