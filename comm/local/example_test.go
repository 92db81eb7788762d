package local_test

import (
	"fmt"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/local"
)

func ExampleRun() {
	// Pass each rank's number to the next rank round a ring.
	got := make([]int, 4)
	err := local.Run(len(got), func(c *comm.Comm) error {
		me, size := c.Rank(), c.Size()
		return comm.WaitAll(
			comm.Isend(c, (me+1)%size, 0, []int{me}),
			comm.Irecv(c, (me+size-1)%size, 0, got[me:me+1]),
		)
	})
	fmt.Println(got, err)
	// Output: [3 0 1 2] <nil>
}
