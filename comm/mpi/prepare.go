package mpi

import (
	"fmt"
	"maps"
	"os"
)

// A cache of RDMA registrations learns of freed pages by hooking libc. Go frees
// them by raw system calls, so a stale entry could send the wrong bytes.
var noRegistrationCaches = map[string]string{
	"UCX_RCACHE_ENABLE":         "n",
	"OMPI_MCA_mpi_leave_pinned": "0",
	"FI_MR_CACHE_MONITOR":       "disabled",
}

// As it is loaded, UCX takes the signals from which Go makes panics, and SIGHUP.
var noSignalHandlers = map[string]string{
	"UCX_ERROR_SIGNALS": "",
	"UCX_DEBUG_SIGNO":   "0",
}

// Prepare sets the environment variables, unless they are set, that turn off the
// RDMA registration caches and the signal handlers of MPI's libraries. Neither is
// safe in a Go program. [Run] calls it before it initialises MPI.
func Prepare() error {
	settings := maps.Clone(noRegistrationCaches)
	// If UCX was loaded with the program, Go has since taken the signals back, and
	// UCX would warn of unused variables on standard output.
	if !ucxLoaded() {
		maps.Copy(settings, noSignalHandlers)
	}
	for name, value := range settings {
		if _, set := os.LookupEnv(name); set {
			continue
		}
		if err := os.Setenv(name, value); err != nil {
			return fmt.Errorf("mpi: setting %s: %w", name, err)
		}
	}
	return nil
}
