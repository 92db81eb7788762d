package main

import (
	"os"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/lanesort/lanesort/cmd/lanesort/internal/invocation"
)

// Every flag must have the same text on all ranks, unless it is listed here.
var (
	perRankFlags = []string{"memory", "threads", "temp-dir", "progress", "quiet"} // none changes the result
	pathFlags    = []string{"input", "output"}                                    // compared by where they lead
)

// invocationOf describes the command line of this process, which cmd has accepted. An
// empty input or output is one that was not given.
func invocationOf(cmd *cobra.Command, inputs []string, output string) (invocation.Invocation, error) {
	v := invocation.Invocation{Command: cmd.CommandPath(), Flags: map[string][]string{}, Output: invocation.PathOf(output)}
	for _, name := range inputs {
		v.Inputs = append(v.Inputs, invocation.InputOf(name))
	}
	// A flag that is parsed by a function does not keep its text, so parse again, setting nothing.
	err := cmd.Flags().ParseAll(os.Args[1:], func(flag *pflag.Flag, value string) error {
		if !slices.Contains(perRankFlags, flag.Name) && !slices.Contains(pathFlags, flag.Name) {
			v.Flags[flag.Name] = append(v.Flags[flag.Name], value)
		}
		return nil
	})
	return v, err
}
