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

func ExampleSend() {
	got := make([]float64, 2)
	err := local.Run(2, func(c *comm.Comm) error {
		const tag = 0
		if c.Rank() == 0 {
			return comm.Send(c, 1, tag, []float64{1.5, 2.5})
		}
		return comm.Recv(c, 0, tag, got)
	})
	fmt.Println(got, err)
	// Output: [1.5 2.5] <nil>
}

// Ranks that send to each other start both operations before they wait.
func ExampleIsend() {
	got := [][]int{{0}, {0}}
	err := local.Run(2, func(c *comm.Comm) error {
		const tag = 0
		me, other := c.Rank(), 1-c.Rank()
		return comm.WaitAll(comm.Isend(c, other, tag, []int{10 + me}), comm.Irecv(c, other, tag, got[me]))
	})
	fmt.Println(got, err)
	// Output: [[11] [10]] <nil>
}

func ExampleBcast() {
	values := [][]int{{7, 8}, {0, 0}, {0, 0}}
	err := local.Run(len(values), func(c *comm.Comm) error {
		return comm.Bcast(c, 0, values[c.Rank()])
	})
	fmt.Println(values, err)
	// Output: [[7 8] [7 8] [7 8]] <nil>
}

func ExampleAllreduce() {
	values := [][]int{{1, 10}, {2, 20}, {3, 30}}
	err := local.Run(len(values), func(c *comm.Comm) error {
		return comm.Allreduce(c, values[c.Rank()], comm.Sum)
	})
	fmt.Println(values, err)
	// Output: [[6 60] [6 60] [6 60]] <nil>
}

func ExampleAllgather() {
	all := [][]int{{0, 0}, {0, 0}}
	err := local.Run(len(all), func(c *comm.Comm) error {
		return comm.Allgather(c, []int{10 + c.Rank()}, all[c.Rank()])
	})
	fmt.Println(all, err)
	// Output: [[10 11] [10 11]] <nil>
}

func ExampleAlltoallv() {
	// Rank 0 keeps "a" and sends "bc". Rank 1 sends "de" and keeps "f".
	text, counts := [][]byte{[]byte("abc"), []byte("def")}, [][]int{{1, 2}, {2, 1}}
	err := local.Run(2, func(c *comm.Comm) (err error) {
		me := c.Rank()
		text[me], _, err = comm.Alltoallv(c, text[me], counts[me], nil)
		return err
	})
	fmt.Printf("%s %v\n", text, err)
	// Output: [ade bcf] <nil>
}

// The even ranks add up their values, and so do the odd ones.
func ExampleComm_Split() {
	values := [][]int{{1}, {10}, {2}, {20}}
	err := local.Run(len(values), func(c *comm.Comm) error {
		half, err := c.Split(c.Rank()%2, 0)
		if err != nil {
			return err
		}
		defer half.Free()
		return comm.Allreduce(half, values[c.Rank()], comm.Sum)
	})
	fmt.Println(values, err)
	// Output: [[3] [30] [3] [30]] <nil>
}
