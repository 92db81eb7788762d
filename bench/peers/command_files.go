//go:build peers

package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/lanesort/lanesort/internal/files/keyfile"
	"github.com/lanesort/lanesort/internal/files/npy"
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/measure/race"
	"github.com/lanesort/lanesort/internal/measure/workload"
)

// spillMemory is a tenth of 1e7 UUIDs, in MiB.
const spillMemory = 35

func (c *commands) comparisons() (all []comparison) {
	polars := func(script string) program {
		return program{"polars", []string{c.enginesPython, "-c", "import polars as pl; " + script}}
	}
	duckDB := func(query string) program {
		return program{"DuckDB", []string{c.enginesPython, "-c", `import duckdb; duckdb.sql("SET enable_progress_bar = false; ` + query + `")`}}
	}
	gnu := func(args ...string) program {
		return program{"GNU sort", append([]string{"sort", "in.csv", "-o", "out.csv"}, args...)}
	}
	onNumbers := []program{
		polars("pl.read_csv('in.csv', has_header=False).to_series().sort().to_frame().write_csv('out.csv', include_header=False)"),
		duckDB("COPY (FROM read_csv('in.csv', header=false) ORDER BY 1) TO 'out.csv' (HEADER false)"),
	}
	// The table has no header, which GNU sort would sort with the rows.
	onTable := []program{
		gnu("-s", "-t,", "-k2,2", "-k5,5n"),
		polars("t = pl.read_csv('in.csv', has_header=False); t.sort(t.columns[1], t.columns[4]).write_csv('out.csv', include_header=False)"),
		duckDB("COPY (FROM read_csv('in.csv', header=false) ORDER BY 2, 5) TO 'out.csv' (HEADER false)"),
	}
	// The peers parse the times too, since their offsets differ. Ties keep their order, to be compared.
	onTimes := []program{
		polars("t = pl.read_csv('in.csv', has_header=False, infer_schema=False); " +
			"t.sort(pl.first().str.to_datetime('%Y-%m-%dT%H:%M:%S%.f%#z'), maintain_order=True).write_csv('out.csv', include_header=False)"),
		duckDB("COPY (FROM read_csv('in.csv', header=false, all_varchar=true) ORDER BY column0::TIMESTAMPTZ) TO 'out.csv' (HEADER false)"),
	}
	onJSON := []program{
		polars("pl.read_ndjson('in.jsonl').sort(pl.col('req').struct.field('ms'), maintain_order=True).write_ndjson('out.jsonl')"),
		duckDB("COPY (FROM read_ndjson('in.jsonl') ORDER BY req.ms) TO 'out.jsonl' (FORMAT json)"),
	}
	numpy := program{"NumPy", []string{c.python, "-c",
		"import numpy, os; a = numpy.load('in.npy'); a.sort(); f = open('out.npy', 'wb'); numpy.save(f, a); f.flush(); os.fsync(f.fileno())"}}
	memory := fmt.Sprint(spillMemory, "M")

	for _, s := range []fileSort{
		{name: "integers/1e7", items: 1e7, write: writeIntegers, peers: onNumbers},
		{name: "floats/1e7", items: 1e7, write: writeFloats, peers: onNumbers, same: sameFloats},
		{name: "csv/5e6", items: 5e6, write: writeSales, flags: "--by 2 --by 5", peers: onTable},
		{name: "csv-by-time/5e6", items: 5e6, write: writeEvents(eventAsCSV), flags: "--by 1", peers: onTimes, same: sameIDs},
		{name: "jsonl/5e6", items: 5e6, extension: ".jsonl", write: writeEvents(eventAsJSON), flags: "--by req.ms", peers: onJSON, same: sameIDs},
		{name: "lines/uuids/1e7", items: 1e7, write: writeText(workload.UUIDs), flags: "--lines", peers: []program{gnu()}},
		{name: "lines/urls/1e7", items: 1e7, write: writeText(workload.URLs), flags: "--lines", peers: []program{gnu()}},
		{
			name: "spill/uuids/1e7", items: 1e7, write: writeText(workload.UUIDs), flags: "--lines --memory " + memory,
			peers: []program{gnu("-S", memory)},
		},
		{name: "npy/1e8", items: 1e8, extension: ".npy", write: writeArray, replaces: true, peers: []program{numpy}},
	} {
		if s.extension == "" {
			s.extension = ".csv"
		}
		if s.same == nil {
			s.same = sameBytes
		}
		all = append(all, c.comparison(s))
	}
	return all
}

func writeLines(w io.Writer, n int, appendLine func(line []byte, i int) []byte) error {
	buffered := bufio.NewWriterSize(w, 1<<20)
	for i := range n {
		_, _ = buffered.Write(append(appendLine(buffered.AvailableBuffer(), i), '\n')) // Flush reports any error
	}
	return buffered.Flush()
}

func writeIntegers(w io.Writer, n int, r *rand.Rand) error {
	return writeLines(w, n, func(line []byte, _ int) []byte { return strconv.AppendInt(line, int64(r.Uint64()), 10) })
}

func writeFloats(w io.Writer, n int, r *rand.Rand) error {
	return writeLines(w, n, func(line []byte, _ int) []byte { return strconv.AppendFloat(line, r.NormFloat64(), 'g', -1, 64) })
}

func writeSales(w io.Writer, n int, r *rand.Rand) error {
	s := workload.MakeSales(n, r)
	return writeLines(w, n, func(line []byte, i int) []byte {
		return fmt.Appendf(line, "%d,%s,%d,%d,%.2f", i, s.City[i], s.Shop[i], s.Product[i], s.Amount[i])
	})
}

// The formats of an event, from its time, number, path, status and milliseconds.
const (
	eventAsCSV  = "%s,e%d,/shop/%d,%d,%.3f"
	eventAsJSON = `{"at":"%s","id":"e%d","req":{"path":"/shop/%d","status":%d,"ms":%.3f}}`
)

// writeEvents writes the requests of a year, as servers in three time zones log them.
func writeEvents(format string) func(io.Writer, int, *rand.Rand) error {
	zones := []*time.Location{time.UTC, time.FixedZone("", 2*60*60), time.FixedZone("", -7*60*60)}
	start := time.Date(2024, time.January, 1, 0, 0, 0, 0, time.UTC)
	return func(w io.Writer, n int, r *rand.Rand) error {
		return writeLines(w, n, func(line []byte, i int) []byte {
			at := start.Add(time.Duration(r.Int64N(365*24*60*60*1000)) * time.Millisecond).In(zones[r.IntN(len(zones))])
			return fmt.Appendf(line, format, at.Format(time.RFC3339Nano), i, r.IntN(10_000), 200+100*r.IntN(4), 40*r.ExpFloat64())
		})
	}
}

func writeText(text workload.Text) func(io.Writer, int, *rand.Rand) error {
	return func(w io.Writer, n int, r *rand.Rand) error {
		lines, err := text.Make(n, r)
		if err != nil {
			return err
		}
		return writeLines(w, n, func(line []byte, i int) []byte { return append(line, lines[i]...) })
	}
}

func writeArray(w io.Writer, n int, r *rand.Rand) error {
	_, err := w.Write(npy.Header{Dtype: npy.Dtype{Kind: npy.Unsigned, Size: 8}, Shape: []int64{int64(n)}}.Bytes())
	for block := make([]uint64, 1<<17); n > 0 && err == nil; n -= len(block) {
		for i := range block {
			block[i] = r.Uint64()
		}
		_, err = w.Write(raw.Bytes(block[:min(n, len(block))]))
	}
	return err
}

func sameBytes(ours, theirs string) error {
	if said, err := exec.Command("cmp", ours, theirs).CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", race.ErrWrong, said)
	}
	return nil
}

// sameIDs compares the order of events, which a peer may print in another way.
func sameIDs(ours, theirs string) error {
	id := regexp.MustCompile(`e\d+`)
	a, errOurs := os.ReadFile(ours)
	b, errTheirs := os.ReadFile(theirs)
	if err := errors.Join(errOurs, errTheirs); err != nil || slices.EqualFunc(id.FindAll(a, -1), id.FindAll(b, -1), bytes.Equal) {
		return err
	}
	return race.ErrWrong
}

// sameFloats allows for other ways to print a number.
func sameFloats(ours, theirs string) error {
	read := func(path string) ([]float64, error) {
		f, err := keyfile.Open(path, keyfile.Options{Type: keyfile.TypeOf[float64]()})
		if err != nil {
			return nil, err
		}
		defer f.Close()
		return keyfile.Read[float64](f, 0, f.Len)
	}
	a, errOurs := read(ours)
	b, errTheirs := read(theirs)
	if err := errors.Join(errOurs, errTheirs); err != nil || slices.Equal(a, b) {
		return err
	}
	return race.ErrWrong
}
