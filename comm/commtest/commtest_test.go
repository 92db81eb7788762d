package commtest_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/commtest"
	"github.com/lanesort/lanesort/comm/local"
)

func ExampleTestSpace() {
	err := local.Run(3, func(c *comm.Comm) error { return commtest.TestSpace(c.Space()) })
	fmt.Println(err)
	// Output: <nil>
}

func ExampleCounter() {
	err := local.Run(8, func(c *comm.Comm) error {
		counter := &commtest.Counter{Space: c.Space()}
		err := comm.Allreduce(comm.New(counter).Library(), []int64{1}, comm.Sum)
		if c.Rank() == 0 {
			fmt.Println(counter.Sends.Load(), "messages,", counter.BytesSent.Load(), "bytes")
		}
		return err
	})
	fmt.Println(err)
	// Output:
	// 3 messages, 24 bytes
	// <nil>
}

// Each of these spaces breaks one rule.
type (
	shortTags  struct{ comm.Space }
	halfLength struct{ comm.Space }
	noBarrier  struct{ comm.Space }
)

func (s shortTags) Send(dst, tag int, data []byte) comm.Request {
	return s.Space.Send(dst, tag&0xffff, data)
}

func (s shortTags) Recv(src, tag int, buf []byte) comm.Request {
	return s.Space.Recv(src, tag&0xffff, buf)
}

func (s halfLength) Send(dst, tag int, data []byte) comm.Request {
	return s.Space.Send(dst, tag, data[:len(data)/2])
}

func (s halfLength) Recv(src, tag int, buf []byte) comm.Request {
	return s.Space.Recv(src, tag, buf[:len(buf)/2])
}

func (s noBarrier) Barrier() comm.Request { return hasty{s.Space.Barrier()} }

type hasty struct{ comm.Request }

func (hasty) Test() bool { return true }

func TestBrokenSpacesFail(t *testing.T) {
	for check, wrap := range map[string]func(comm.Space) comm.Space{
		"tags":            func(s comm.Space) comm.Space { return shortTags{s} },
		"message lengths": func(s comm.Space) comm.Space { return halfLength{s} },
		"barrier":         func(s comm.Space) comm.Space { return noBarrier{s} },
	} {
		err := local.Run(2, func(c *comm.Comm) error { return commtest.TestSpace(wrap(c.Space())) })
		if err == nil || !strings.Contains(err.Error(), "commtest: "+check) {
			t.Errorf("got %v, want the check of %s to fail", err, check)
		}
	}
}
