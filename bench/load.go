package bench

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/lanesort/lanesort/internal/measure/results"
)

const maxReportBytes = 256 << 20

// Load reads a report in JSON, from this release or any earlier one. It ignores
// unknown fields, and refuses a newer version of the format.
func Load(path string) (*Report, error) {
	r, err := load(path)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err // it would repeat the name
	}
	if err != nil {
		return nil, fmt.Errorf("results %q: %w", path, err)
	}
	return r, nil
}

func load(path string) (*Report, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(f, unicode.BOMOverride(transform.Nop)), maxReportBytes+1))
	switch {
	case err != nil:
		return nil, err
	case len(data) > maxReportBytes:
		return nil, errors.New("it is larger than 256 MiB")
	default:
		return parse(data)
	}
}

func parse(data []byte) (*Report, error) {
	// The version comes first, since a newer one may have changed anything else.
	var header struct{ Version int }
	err := json.Unmarshal(data, &header)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + bytes.Count(data[:syntax.Offset], []byte("\n"))
		return nil, fmt.Errorf("line %d: %w; want the output of one run with --format json", line, err)
	}
	switch {
	case err != nil || header.Version < 1:
		return nil, errors.New(`it has no "version" that is an integer of 1 or more; want the output of one run with --format json`)
	case header.Version > results.Version:
		return nil, fmt.Errorf("its format is version %d, and this release reads up to version %d", header.Version, results.Version)
	}

	r := new(Report)
	if err := json.Unmarshal(data, r); err != nil {
		return nil, err
	}
	if len(r.Rows) == 0 {
		return nil, errors.New(`it has no "rows"`)
	}
	for i, row := range r.Rows {
		if field := badField(row); field != "" {
			return nil, fmt.Errorf("row %d: %q is missing or out of range", i+1, field)
		}
	}
	return r, nil
}

// badField names a field that no run could have written, if there is one. What
// passes can be divided by, and drawn on a logarithmic axis.
func badField(r Row) string {
	outOfRange := func(x float64) bool { return x < 1e-9 || x > 1e24 }
	isOfSuite := r.Contest == ""
	for _, field := range []struct {
		name string
		bad  bool
	}{
		{"algorithm", r.Algorithm == ""},
		{"type", isOfSuite && r.Type == ""},
		{"distribution", isOfSuite && r.Distribution == ""},
		{"payload", isOfSuite && r.Payload == ""},
		{"size", r.Size < 1},
		{"keys", r.Keys < 1},
		{"ranks", r.Ranks < 1},
		{"batch", r.Batch < 1},
		{"samples_ns", len(r.SamplesNs) == 0 || slices.ContainsFunc(r.SamplesNs, outOfRange)},
		{"median_ns", outOfRange(r.MedianNs)},
		{"keys_per_second", outOfRange(r.KeysPerSecond)},
		{"alltoallv_ns", r.AlltoallvNs != 0 && outOfRange(r.AlltoallvNs)},
	} {
		if field.bad {
			return field.name
		}
	}
	return ""
}
