// Package launch starts the ranks of an example.
package launch

import (
	"flag"
	"log"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/local"
	"github.com/lanesort/lanesort/comm/mpi"
)

var ranks = flag.Int("ranks", 4, "the number of ranks in this process; under mpirun, -np decides")

// Run calls body on the ranks of mpirun if that started this process, and
// otherwise on goroutines. It exits if any rank fails.
func Run(body func(*comm.Comm) error) {
	var err error
	if mpi.Launched() {
		err = mpi.Run(body)
	} else {
		err = local.Run(*ranks, body)
	}
	if err != nil {
		log.SetFlags(0)
		log.Fatal(err)
	}
}
