package mpi_test

import (
	"fmt"
	"log"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/mpi"
)

// One program uses MPI when mpirun starts it, and goroutines otherwise.
func ExampleRunAnywhere() {
	body := func(c *comm.Comm) error {
		ranks := []int{1}
		if err := comm.Allreduce(c, ranks, comm.Sum); err != nil {
			return err
		}
		if c.Rank() == 0 {
			fmt.Println(ranks[0], "ranks")
		}
		return nil
	}
	if err := mpi.RunAnywhere(4, body); err != nil {
		log.Fatal(err)
	}
	// Output: 4 ranks
}
