// Package invocation checks that the processes of a launch were all asked to do the same.
package invocation

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lanesort/lanesort/cmd/lanesort/internal/gobs"
	"github.com/lanesort/lanesort/comm"
)

// An Invocation is what one process was asked to do.
type Invocation struct {
	Command string
	Flags   map[string][]string // the values of each flag that was given, in order
	Inputs  []Input
	Output  Path
}

// Agree returns the same [comm.RankError] on all ranks if one was refused its command
// line, or if one's invocation differs from that of rank 0. It is collective.
func Agree(c *comm.Comm, own Invocation, refusal error) error {
	if err := c.Agree(refusal); err != nil {
		return err
	}
	first, err := gobs.FromRoot(c, own)
	if err != nil {
		return err
	}
	return c.Agree(own.compare(first))
}

// compare returns an error for the first way in which v differs from rank 0's invocation.
func (v Invocation) compare(first Invocation) error {
	if v.Command != first.Command {
		return difference("the command", quote(v.Command), quote(first.Command))
	}
	return cmp.Or(compareFlags(v.Flags, first.Flags), compareInputs(v.Inputs, first.Inputs), compareOutputs(v.Output, first.Output))
}

func compareFlags(own, first map[string][]string) error {
	names := slices.Concat(slices.Sorted(maps.Keys(own)), slices.Sorted(maps.Keys(first)))
	for _, name := range names {
		if !slices.Equal(own[name], first[name]) {
			return difference("--"+name, quote(own[name]...), quote(first[name]...))
		}
	}
	return nil
}

func difference(what, own, first string) error {
	return fmt.Errorf("%s is %s, but on rank 0 it is %s: all ranks do one job, so give them the same arguments", what, own, first)
}

// quote returns the values of an argument as a message shows them.
func quote(values ...string) string {
	if len(values) == 0 || len(values) == 1 && values[0] == "" {
		return "not given"
	}
	return strings.Trim(fmt.Sprintf("%q", values), "[]")
}
