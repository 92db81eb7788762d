package comm_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/local"
)

func Example() {
	err := local.Run(4, func(c *comm.Comm) error {
		// Each rank learns where its items start among all ranks' items.
		offset := []int{10 * (c.Rank() + 1)}
		if err := comm.Exscan(c, offset, comm.Sum); err != nil {
			return err
		}
		offsets, _, err := comm.Gatherv(c, 0, offset, nil)
		if c.Rank() == 0 {
			fmt.Println(offsets)
		}
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: [0 10 30 60]
}

func ExampleComm_Agree() {
	err := local.Run(3, func(c *comm.Comm) error {
		var err error
		if c.Rank() == 2 {
			err = errors.New("disk full")
		}
		if err := c.Agree(err); err != nil && c.Rank() == 0 {
			fmt.Println("giving up:", err)
		}
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: giving up: rank 2: disk full
}

func ExampleRecvSized() {
	err := local.Run(3, func(c *comm.Comm) error {
		const tag = 7
		switch c.Rank() {
		case 0:
			text, from, err := comm.RecvSized[byte](c, comm.AnySource, tag, nil)
			fmt.Printf("rank %d says %s\n", from, text)
			return err
		case 2:
			return comm.SendSized(c, 0, tag, []byte("hello"))
		}
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: rank 2 says hello
}
