package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/lanesort/lanesort/internal/files/atomicfile"
	"github.com/lanesort/lanesort/internal/files/keyfile"
	"github.com/lanesort/lanesort/internal/files/progress"
	"github.com/lanesort/lanesort/internal/sorting/engine"
	"github.com/lanesort/lanesort/sortkernels"
	"github.com/lanesort/lanesort/tune"
	profiles "github.com/lanesort/lanesort/tuning-profiles"
)

const tuneHelp = `Measure this machine and write its tuning profile. Run nothing else meanwhile.

The profile goes into your config folder, under a name for this CPU, where every
program that uses lanesort finds it. An old profile is replaced only at the end.
LANESORT_ISA tunes for a narrower instruction set.`

const tuneExamples = `  lanesort tune
  lanesort tune --quick -o profile.json
  lanesort tune --input keys.npy`

func tuneCommand() *cobra.Command {
	var (
		output, input string
		inputType     keyfile.Type
		quick         bool
	)
	cmd := &cobra.Command{
		Use:     "tune",
		Short:   "Measure this machine and write its tuning profile",
		Long:    tuneHelp,
		Example: tuneExamples,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			path, err := profilePath(output, input)
			if err != nil {
				return err
			}
			var opts []tune.Option
			if quick {
				opts = append(opts, tune.Quick())
			}
			if input != "" {
				keys, err := ownKeys(input, inputType)
				if err != nil {
					return err
				}
				opts = append(opts, keys)
			}

			var bar *progress.Bar
			if term.IsTerminal(int(os.Stderr.Fd())) {
				bar = progress.Start(os.Stderr)
			}
			result, err := tune.Run(cmd.Context(), append(opts, tune.Progress(func(phase string, done float64) {
				bar.Set(phase, int64(1000*done), 1000)
			}))...)
			bar.Stop()
			if err != nil {
				return err
			}
			keepOtherWidths(result.Profile, path)
			if err := result.Save(path); err != nil {
				return err
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "%sWrote %q.\n", result, path)
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringVarP(&output, "output", "o", "", "write the profile to `FILE`, or into it if it is a folder")
	flags.BoolVar(&quick, "quick", false, "take under 20 seconds instead of about 2 minutes")
	flags.StringVar(&input, "input", "", "tune the sorts of one width on the keys in `FILE`, in any format that sort reads")
	typeFlag(cmd, &inputType)
	return cmd
}

// profilePath returns where the profile goes, and finds out now, not after the
// tuning, if it cannot be written.
func profilePath(output, input string) (path string, err error) {
	if path = output; path == "" {
		if path, err = profiles.UserDir(); err != nil {
			return "", fmt.Errorf("there is no config folder, so give -o FILE: %w", err)
		}
		if err := os.MkdirAll(path, 0o777); err != nil {
			return "", err
		}
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		named := profiles.Profile{CPU: profiles.Host(), ISA: allowedISA()}
		path = filepath.Join(path, named.FileName())
	} else if keys, err := os.Stat(input); err == nil && os.SameFile(info, keys) {
		return "", errors.New("the profile would replace the keys of --input")
	}
	f, err := atomicfile.Create(path)
	if err != nil {
		return "", fmt.Errorf("cannot write %q: %w", path, err)
	}
	f.Discard()
	return path, nil
}

func allowedISA() string { return engine.Here().Target.Name }

// keepOtherWidths carries over what an old profile at path says of the sorts
// that were not tuned this time.
func keepOtherWidths(p *profiles.Profile, path string) {
	old, err := profiles.Load(path)
	if err != nil || old.ISA != p.ISA || old.Check(p.CPU, p.ISA) != nil {
		return
	}
	p.Rules = append(p.Rules, slices.DeleteFunc(old.Rules, func(r profiles.Rule) bool {
		return slices.ContainsFunc(p.Rules, func(tuned profiles.Rule) bool { return tuned.KeyBits == r.KeyBits })
	})...)
}

// maxOwnKeys is twice the longest input that the tuner times.
const maxOwnKeys = 1 << 24

func ownKeys(path string, t keyfile.Type) (tune.Option, error) {
	f, err := keyfile.Open(path, keyfile.Options{Type: t})
	if err != nil {
		return nil, err
	}
	defer f.Close()
	if f.Note != "" {
		say(f.Note)
	}
	return map[keyfile.Type]func(*keyfile.File) (tune.Option, error){
		keyfile.TypeOf[int8](): keysOf[int8], keyfile.TypeOf[uint8](): keysOf[uint8],
		keyfile.TypeOf[int16](): keysOf[int16], keyfile.TypeOf[uint16](): keysOf[uint16],
		keyfile.TypeOf[int32](): keysOf[int32], keyfile.TypeOf[uint32](): keysOf[uint32],
		keyfile.TypeOf[int64](): keysOf[int64], keyfile.TypeOf[uint64](): keysOf[uint64],
		keyfile.TypeOf[float32](): keysOf[float32], keyfile.TypeOf[float64](): keysOf[float64],
	}[f.Type](f)
}

func keysOf[K sortkernels.Key](f *keyfile.File) (tune.Option, error) {
	keys, err := keyfile.Read[K](f, 0, min(f.Len, maxOwnKeys))
	return tune.Keys(keys), err
}
