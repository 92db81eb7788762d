package faulttest

import (
	"time"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/commtest"
	"github.com/lanesort/lanesort/comm/local"
)

// RunOnAny runs body once, on in-process ranks whose messages the seed leaves
// alone, reorders, or keeps from being buffered.
func RunOnAny(ranks int, seed uint64, body func(*comm.Comm) error) error {
	return local.Run(ranks, func(c *comm.Comm) error {
		switch seed % 4 {
		case 0:
			c = comm.New(commtest.Delay(c.Space(), 20*time.Microsecond, seed))
		case 1:
			c = comm.New(commtest.Unbuffered(c.Space()))
		}
		return body(c)
	})
}
