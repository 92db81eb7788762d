// Backend sorts on a communication space of its own, which is all in space.go.
package main

import (
	"fmt"
	"log"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/hypercube"
)

func main() {
	keys := [][]int{{2, 8, 13, 16, 6}, {5, 10}, {3, 4, 9, 12, 7}}
	err := run(len(keys), func(c *comm.Comm) (err error) {
		keys[c.Rank()], err = hypercube.Sort(c, keys[c.Rank()])
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(keys)
}

// run calls body on each rank. It returns at the first error, since the other
// ranks may be waiting for the one that failed; the program should then exit.
func run(ranks int, body func(*comm.Comm) error) error {
	o, results := newOffice(ranks), make(chan error, ranks)
	for rank := range ranks {
		go func() { results <- body(comm.New(space{o, rank})) }()
	}
	for range ranks {
		if err := <-results; err != nil {
			return err
		}
	}
	return nil
}
