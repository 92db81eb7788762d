package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/lanesort/lanesort/cmd/lanesort/internal/progress"
	"github.com/lanesort/lanesort/internal/files/keyfile"
	"github.com/lanesort/lanesort/internal/sorting/engine"
	"github.com/lanesort/lanesort/sortkernels"
	"github.com/lanesort/lanesort/tune"
	profiles "github.com/lanesort/lanesort/tuning-profiles"
)

const tuneHelp = `Measure this machine and write its tuning profile. Run nothing else meanwhile.

The profile goes into your config folder, under a name for this CPU, where every
program that uses lanesort finds it. An old profile is replaced only at the end,
and keeps its choices unless others are clearly faster.
LANESORT_ISA tunes for a narrower instruction set.

Under mpirun each kind of CPU is tuned once, on one rank, while the others sleep.
The cost of a message between ranks is measured too, for the distributed sorts.
With -o DIR/ all the profiles go into one folder, which LANESORT_PROFILE can name.`

const tuneExamples = `  lanesort tune
  lanesort tune --quick -o profile.json
  lanesort tune --input keys.npy
  mpirun -np 64 lanesort tune -o profiles/`

// tuneFlags are the flags of lanesort tune.
type tuneFlags struct {
	output, input string
	inputType     keyfile.Type
	quick         bool
}

func tuneCommand() *cobra.Command {
	var f tuneFlags
	cmd := &cobra.Command{
		Use:     "tune",
		Short:   "Measure this machine and write its tuning profile",
		Long:    tuneHelp,
		Example: tuneExamples,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("type") && f.input == "" {
				return usageError(cmd, errors.New("--type says how to read --input, which was not given"))
			}
			hostname, _ := os.Hostname() // hosts without names count as one
			job := tuneJob{
				seat:    seat{Host: hostname, Kind: engine.Here().ProfileName()},
				output:  f.output,
				input:   f.input,
				measure: func(old *profiles.Profile) (tuning, error) { return f.measure(cmd.Context(), old) },
				stdout:  cmd.OutOrStdout(),
			}
			return rankCount(0).run(cmd, []string{f.input}, f.output, job.run)
		},
	}
	flags := cmd.Flags()
	flags.FuncP("output", "o", "write the profile to `FILE`, or into it if it is a folder or ends in a slash", setPath(&f.output))
	flags.BoolVar(&f.quick, "quick", false, "take under 30 seconds instead of about 2 minutes; so does LANESORT_TUNE_QUICK=1")
	flags.Func("input", "tune the sorts of one width on the keys in `FILE`, in any format that sort reads", setPath(&f.input))
	typeFlag(cmd, &f.inputType)
	return cmd
}

// quickByEnvironment reads the variable that stands for --quick where no flag can be given,
// as under go generate.
func quickByEnvironment() (bool, error) {
	const name = "LANESORT_TUNE_QUICK"
	quick, err := strconv.ParseBool(cmp.Or(os.Getenv(name), "0"))
	if err != nil {
		return false, fmt.Errorf("%s is %q: want 1 or 0", name, os.Getenv(name))
	}
	return quick, nil
}

// measure tunes the CPU that this process runs on. The profile to replace may be nil.
func (f tuneFlags) measure(ctx context.Context, old *profiles.Profile) (tuning, error) {
	opts := []tune.Option{tune.Replacing(old)}
	quick, err := quickByEnvironment()
	if err != nil {
		return tuning{}, err
	}
	if f.quick || quick {
		opts = append(opts, tune.Quick())
	}
	if f.input != "" {
		keys, err := ownKeys(f.input, f.inputType)
		if err != nil {
			return tuning{}, err
		}
		opts = append(opts, keys)
	}
	if isTerminal(os.Stderr) {
		const steps = 1000 // finer than the bar can show
		bar := progress.Start(os.Stderr)
		defer bar.Stop()
		opts = append(opts, tune.Progress(func(phase string, done float64) { bar.Set(phase, int64(steps*done), steps) }))
	}
	result, err := tune.Run(ctx, opts...)
	if err != nil {
		return tuning{}, err
	}
	return tuning{Profile: result.Profile, Report: result.String()}, nil
}

// maxOwnKeys is four times the longest input that the tuner times.
const maxOwnKeys = 1 << 24

// ownKeys returns the option that tunes on the keys in a file.
func ownKeys(path string, t keyfile.Type) (tune.Option, error) {
	f, err := keyfile.Open(path, keyfile.Options{Type: t})
	if err != nil {
		return nil, err
	}
	defer f.Close()
	if f.Note != "" {
		say(f.Note)
	}
	return keyReaders[f.Type](f)
}

var keyReaders = map[keyfile.Type]func(*keyfile.File) (tune.Option, error){
	keyfile.TypeOf[int8](): keysOf[int8], keyfile.TypeOf[uint8](): keysOf[uint8],
	keyfile.TypeOf[int16](): keysOf[int16], keyfile.TypeOf[uint16](): keysOf[uint16],
	keyfile.TypeOf[int32](): keysOf[int32], keyfile.TypeOf[uint32](): keysOf[uint32],
	keyfile.TypeOf[int64](): keysOf[int64], keyfile.TypeOf[uint64](): keysOf[uint64],
	keyfile.TypeOf[float32](): keysOf[float32], keyfile.TypeOf[float64](): keysOf[float64],
}

func keysOf[K sortkernels.Key](f *keyfile.File) (tune.Option, error) {
	keys, err := keyfile.Read[K](f, 0, min(f.Len, maxOwnKeys))
	return tune.Keys(keys), err
}
