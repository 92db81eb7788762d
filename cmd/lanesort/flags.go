package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/lanesort/lanesort/internal/files/keyfile"
)

func typeFlag(cmd *cobra.Command, t *keyfile.Type) {
	cmd.Flags().Func("type", "read keys of type `T`: int8 to int64, uint8 to uint64, float32 or float64", func(name string) (err error) {
		*t, err = keyfile.ParseType(name)
		return err
	})
}

// setPath returns the setter of a flag that names one file or folder. It refuses
// what would otherwise be ignored: an empty name, and the first of two.
func setPath(path *string) func(string) error {
	return func(name string) error {
		switch {
		case name == "":
			return errors.New("the name is empty")
		case *path != "" && *path != name:
			return fmt.Errorf("it takes one name, and %q was given first", *path)
		}
		*path = name
		return nil
	}
}
