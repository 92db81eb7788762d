//go:build cgo && mpich && !mpi

package mpi

// empi builds only against Open MPI, so here MPI is started directly.

func startUp() error  { return initThreads() }
func shutDown() error { return finalize() }
