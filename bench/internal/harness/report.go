package harness

import (
	"runtime"
	"time"

	"github.com/lanesort/lanesort/comm/mpi"
	"github.com/lanesort/lanesort/internal/machine/host"
	"github.com/lanesort/lanesort/internal/measure/results"
	"github.com/lanesort/lanesort/internal/sorting/engine"
	profiles "github.com/lanesort/lanesort/tuning-profiles"
)

// NewReport returns a report without rows, of a run that starts now.
func NewReport(seed uint64, seats Cluster) *results.Report {
	own := OwnSetup()
	r := &results.Report{
		Version: results.Version, Lanesort: host.ModuleVersion(), Go: runtime.Version(), OS: runtime.GOOS,
		Started: time.Now().UTC().Truncate(time.Second),
		CPU:     own.CPU, ISA: own.ISA, Profile: own.Profile,
		Hosts: len(seats.ByHost()), Cores: seats.Cores(), Seed: seed,
	}
	if mpi.Launched() {
		r.MPI = mpi.Implementation()
	}
	return r
}

// OwnSetup returns the caller's processor, instruction set and profile.
func OwnSetup() results.Setup {
	s := results.Setup{CPU: profiles.Host(), ISA: engine.Here().Target.Name}
	s.Profile = profiles.Find(s.CPU, s.ISA).Source
	return s
}
