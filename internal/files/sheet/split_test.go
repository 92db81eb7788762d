package sheet

import (
	"encoding/csv"
	"errors"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/lanesort/lanesort/internal/files/stream"
)

var commas = stream.Syntax{EOL: '\n', Delimiter: ',', SpansLines: true}

// records returns the rows of a text as encoding/csv would: without blank lines, and with
// LF for CRLF.
func records(text []byte) (all [][]string, err error) {
	for len(text) > 0 {
		cells, length, err := split(commas, 0, text, nil, ignoreCells)
		if err != nil {
			return nil, err
		}
		var record []string
		for _, c := range cells {
			record = append(record, strings.ReplaceAll(string(c.In(text)), "\r\n", "\n"))
		}
		if text = text[length:]; len(cells) > 1 || cells[0].quoted || record[0] != "" {
			all = append(all, record)
		}
	}
	return all, nil
}

// recordsInParts cuts a file as several ranks would, and each part into small chunks.
func recordsInParts(t *testing.T, path string, ranks, memory int) (all [][]string) {
	cutters, parts := make([]*stream.Cutter, ranks), make([]stream.Part, ranks)
	for rank := range cutters {
		in, err := stream.Open(path, stream.Options{Format: stream.Raw})
		if err != nil {
			t.Fatal(err)
		}
		defer in.Close()
		cutters[rank] = stream.NewCutter(in, 0, stream.MaxRow)
		cutters[rank].Syntax = commas
		if parts[rank], err = cutters[rank].Measure(rank, ranks); err != nil {
			t.Fatal(err)
		}
	}
	line := int64(1)
	for rank, cutter := range cutters {
		cutter.Keep(parts, rank)
		for c := new(stream.Chunk); !errors.Is(cutter.Cut(c, memory), io.EOF); line += int64(c.Lines) {
			some, err := records(c.Data)
			if all = append(all, some...); err != nil || c.Line != line {
				t.Fatalf("chunk %q is on line %d, want %d; %v", c.Data, c.Line, line, err)
			}
		}
	}
	return all
}

func FuzzCSV(f *testing.F) {
	for _, seed := range []string{
		"a,b\r\n1,2", "\"a\nb\",\"\"\"\"\n\n,\n", "5\" pipe,x\n\"y,\n\",z\n", "\"open\n", "\"a\"b\n",
		"\"\n\n\n\n\n\n\n\n\n\n\n\n\",1\n\"\",2\n", strings.Repeat("\"\n\"\"\n\",a long cell of text\n", 9),
	} {
		f.Add(seed, uint8(4), uint8(100))
	}
	f.Fuzz(func(t *testing.T, text string, ranks, memory uint8) {
		got, err := records([]byte(text))
		reader := csv.NewReader(strings.NewReader(text))
		reader.FieldsPerRecord = -1
		if want, strictErr := reader.ReadAll(); strictErr == nil && (err != nil || !reflect.DeepEqual(got, want)) {
			t.Fatalf("got %q, %v; want %q", got, err, want)
		}
		if err != nil || text == "" {
			return
		}
		path := filepath.Join(t.TempDir(), "table")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if cut := recordsInParts(t, path, 1+int(ranks%8), int(memory)); !reflect.DeepEqual(cut, got) {
			t.Errorf("in parts got %q, want %q", cut, got)
		}
	})
}
