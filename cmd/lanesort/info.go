package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"sort"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/lanesort/lanesort/comm/mpi"
	"github.com/lanesort/lanesort/internal/files/keyfile"
	"github.com/lanesort/lanesort/internal/machine/host"
	"github.com/lanesort/lanesort/internal/machine/target"
	"github.com/lanesort/lanesort/internal/sorting/engine"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
	"github.com/lanesort/lanesort/sortkernels"
	profiles "github.com/lanesort/lanesort/tuning-profiles"
)

func infoCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "info",
		Short: "Show the CPU, the profile, the MPI built in, and the kernel and recipe for each type and size",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			// What was passed over is part of the answer here, and then the error.
			slog.SetDefault(slog.New(slog.DiscardHandler))
			if asJSON {
				encoder := json.NewEncoder(cmd.OutOrStdout())
				encoder.SetIndent("", "  ")
				return cmp.Or(encoder.Encode(gatherInfo()), sortkernels.Check())
			}
			return cmp.Or(gatherInfo().print(cmd.OutOrStdout()), sortkernels.Check())
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON, with the reason for each choice")
	return cmd
}

type info struct {
	Version string       `json:"version"`
	CPU     target.CPU   `json:"cpu"`
	ISA     string       `json:"isa"`
	Kernels []string     `json:"kernels"`
	Profile profileInfo  `json:"profile"`
	MPI     string       `json:"mpi"` // empty if none is built in
	Types   []typeInfo   `json:"types"`
	Recipes []recipeInfo `json:"recipes"`
}

type profileInfo struct {
	Source  string   `json:"source"`
	Absent  []string `json:"absent"`  // places before it that held none
	Refused []string `json:"refused"` // why each one before it cannot be used

	Tuned *profiles.Tuning `json:"tuned,omitempty"`
}

func describeProfile() profileInfo {
	found := profiles.Find(profiles.Host(), engine.Here().Target.Name)
	in := profileInfo{Source: found.Source, Absent: append([]string{}, found.Absent...), Refused: []string{}}
	if found.Profile != nil {
		in.Tuned = found.Profile.Tuned
	}
	for _, err := range found.Refused {
		in.Refused = append(in.Refused, err.Error())
	}
	return in
}

type typeInfo struct {
	Type        string      `json:"type"`
	KeysOnly    []sizeRange `json:"keys_only"`
	WithPayload []sizeRange `json:"with_payload"`
}

// A sizeRange runs from its number of keys up to the next range's.
type sizeRange struct {
	From   int    `json:"from"`
	Kernel string `json:"kernel"`
	Reason string `json:"reason"`
}

func gatherInfo() info {
	return info{
		Version: host.ModuleVersion(),
		CPU:     target.Host(),
		ISA:     target.Best().String(),
		Kernels: sortkernels.Kernels(),
		Profile: describeProfile(),
		MPI:     mpi.Implementation(),
		Types: []typeInfo{
			describe[int8](), describe[int16](), describe[int32](), describe[int64](),
			describe[uint8](), describe[uint16](), describe[uint32](), describe[uint64](),
			describe[float32](), describe[float64](),
		},
		Recipes: describeRecipes(),
	}
}

func describe[K sortkernels.Key]() typeInfo {
	return typeInfo{
		Type:        keyfile.TypeOf[K]().String(),
		KeysOnly:    sizeRanges(func(n int) sortkernels.Choice { return sortkernels.Explain[K](n, false) }),
		WithPayload: sizeRanges(func(n int) sortkernels.Choice { return sortkernels.Explain[K](n, true) }),
	}
}

// sizeRanges finds the sizes at which the kernel changes, by probing sizes an
// eighth apart and bisecting between two that disagree.
func sizeRanges(explain func(n int) sortkernels.Choice) []sizeRange {
	const smallest, largest = 2, 1 << 30
	rangeFrom := func(n int) sizeRange {
		choice := explain(n)
		return sizeRange{n, choice.Kernel, choice.Reason}
	}
	ranges := []sizeRange{rangeFrom(smallest)}
	for n := smallest; n < largest; {
		kernel, step := ranges[len(ranges)-1].Kernel, 1+n/8
		differs := func(ahead int) bool { return rangeFrom(n+ahead).Kernel != kernel }
		if differs(step) {
			step = sort.Search(step, differs)
			ranges = append(ranges, rangeFrom(n+step))
		}
		n += step
	}
	return ranges
}

func (in info) print(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "version\t%s\n", in.Version)
	fmt.Fprintf(table, "cpu\t%s (%s, %s family %d model %d)\n", in.CPU.Brand, in.CPU.Arch, in.CPU.Vendor, in.CPU.Family, in.CPU.Model)
	fmt.Fprintf(table, "caches\tL1d %s, L2 %s, L3 %s\n", cacheSize(in.CPU.L1DBytes), cacheSize(in.CPU.L2Bytes), cacheSize(in.CPU.L3Bytes))
	fmt.Fprintf(table, "isa\t%s (%s)\n", in.ISA, strings.Join(in.CPU.Features, " "))
	fmt.Fprintf(table, "kernels\t%s\n", strings.Join(in.Kernels, ", "))
	fmt.Fprintf(table, "profile\t%s\n", in.Profile.Source)
	if tuned := in.Profile.Tuned; tuned != nil {
		fmt.Fprintf(table, "\ttuned on %s by lanesort %s\n", tuned.At.Format("2006-01-02 at 15:04 MST"), tuned.By)
		for _, gain := range tuned.Gains {
			fmt.Fprintf(table, "\tgain on %s: %s\n", recipe.Class{KeyBits: gain.KeyBits, Payload: gain.Payload}, gain)
		}
	}
	for _, reason := range in.Profile.Refused {
		fmt.Fprintf(table, "\tpassed over: %s\n", reason)
	}
	for _, place := range in.Profile.Absent {
		fmt.Fprintf(table, "\tnone in %s\n", place)
	}
	fmt.Fprintf(table, "mpi\t%s\n", cmp.Or(in.MPI, "not built in; --ranks works without it"))
	fmt.Fprintf(table, "\ntype\tkeys only\twith a payload\n")
	for _, t := range in.Types {
		fmt.Fprintf(table, "%s\t%s\t%s\n", t.Type, formatRanges(t.KeysOnly), formatRanges(t.WithPayload))
	}
	if err := table.Flush(); err != nil {
		return err
	}
	return printRecipes(w, in.Recipes)
}

func cacheSize(bytes int) string {
	if bytes == 0 {
		return "unknown"
	}
	return fmt.Sprintf("%d KiB", bytes>>10)
}

func formatRanges(ranges []sizeRange) string {
	parts := []string{ranges[0].Kernel}
	for _, r := range ranges[1:] {
		parts = append(parts, fmt.Sprintf("%s from %d keys", r.Kernel, r.From))
	}
	return strings.Join(parts, ", ")
}
