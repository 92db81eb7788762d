package main

import (
	"errors"
	"os"
	"time"

	"github.com/spf13/cobra"
)

// helpOrSizes is the long name of -h, which asks GNU sort to read 640K as a number.
const helpOrSizes = "human-numeric-sort"

// addGNUFlags has the commonest flags of GNU sort fail with our form of them.
func addGNUFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	for _, f := range []struct {
		name, letter, ours string
		hasValue           bool
	}{
		{"key", "k", "--by COLUMN, such as --by 2 --by 3:desc, with --delimiter blank if spaces part the cells", true},
		{"field-separator", "t", "--delimiter C, with --by COLUMN", true},
		{"numeric-sort", "n", "no flag for one number a line, or else --by COLUMN:number", false},
		{"general-numeric-sort", "g", "no flag for one number a line, or else --by COLUMN:number", false},
		{"version-sort", "V", "--by COLUMN:natural", false},
		{"ignore-case", "f", "--by COLUMN:nocase", false},
	} {
		flags.FuncP(f.name, f.letter, "", func(string) error { return gnuFlagError{f.letter, f.ours} })
		flag := flags.Lookup(f.name)
		if flag.Hidden = true; !f.hasValue {
			flag.NoOptDefVal = "true"
		}
	}
	flags.Bool("help", false, "help for sort")
	flags.BoolP(helpOrSizes, "h", false, "")
	flags.Lookup(helpOrSizes).Hidden = true
	cmd.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		if gnu, ok := errors.AsType[gnuFlagError](err); ok {
			err = gnu
		}
		return usageError(cmd, err)
	})
}

type gnuFlagError struct{ letter, ours string }

func (e gnuFlagError) Error() string {
	return "-" + e.letter + " is a flag of GNU sort: here, give " + e.ours
}

// answerH prints help, unless there is something to sort.
func answerH(cmd *cobra.Command, args []string) error {
	if len(args) == 0 && cmd.Flags().NFlag() == 1 && !hasPipedInput() {
		return cmd.Help()
	}
	return usageError(cmd, gnuFlagError{"h", "--by COLUMN:number, such as --delimiter blank --by 1:number for du -h"})
}

func hasPipedInput() bool {
	if isTerminal(os.Stdin) {
		return false
	}
	hasData := make(chan bool, 1)
	go func() {
		n, _ := os.Stdin.Read(make([]byte, 1))
		hasData <- n > 0
	}()
	select {
	case has := <-hasData:
		return has
	case <-time.After(2 * time.Second): // a script may leave a pipe open that never gives anything
		return false
	}
}
