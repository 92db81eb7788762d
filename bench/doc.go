// Package bench measures lanesort: the kernels on one core, with [Kernels], and
// the distributed algorithms on the ranks of a communicator, with [Distributed].
//
// The command lanesort bench is the usual way to run it, and prints and plots
// the results. docs/benchmarks.md lists the cases, and explains the figures.
//
// Every result that is timed is also verified, and a wrong one is an error.
// Nothing else should run on the machine meanwhile.
package bench
