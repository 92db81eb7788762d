package keyfile

import (
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/lanesort/lanesort/internal/files/stream"
)

func fileWith(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func openText(t *testing.T, content, typeName string) (*File, error) {
	t.Helper()
	var opts Options
	if typeName != "" {
		var err error
		if opts.Type, err = ParseType(typeName); err != nil {
			t.Fatal(err)
		}
	}
	f, err := Open(fileWith(t, "keys.txt", content), opts)
	if err == nil {
		t.Cleanup(func() { f.Close() })
	}
	return f, err
}

func utf16(t *testing.T, byteOrder unicode.Endianness, text string) string {
	t.Helper()
	encoded, err := unicode.UTF16(byteOrder, unicode.UseBOM).NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

func TestTextIsRead(t *testing.T) {
	inf, negativeZero := math.Inf(1), math.Copysign(0, -1)
	tests := []struct {
		name, content, typeName string
		check                   func(*testing.T, *File)
	}{
		{"empty", "", "", holds[int64]()},
		{"no final newline", "2\n1", "", holds[int64](2, 1)},
		{"spaces and blank lines", "\n  +5\t\n\n-07\u00a0\n \n", "", holds[int64](5, -7)},
		{"CRLF", "2\r\n1\r\n", "", holds[int64](2, 1)},
		{"CR", "2\r1\r", "", holds[int64](2, 1)},
		{"UTF-8 mark", "\ufeff2\n1\n", "", holds[int64](2, 1)},
		{"UTF-16LE", utf16(t, unicode.LittleEndian, "2\r\n1\r\n"), "", holds[int64](2, 1)},
		{"UTF-16BE", utf16(t, unicode.BigEndian, "2\n1"), "", holds[int64](2, 1)},
		{"int64 limits", "9223372036854775807\n-9223372036854775808", "", holds[int64](math.MaxInt64, math.MinInt64)},
		{"uint64", "1\n18446744073709551615\n2", "", holds[uint64](1, math.MaxUint64, 2)},
		{"floats after integers", "-3\n1e3\n.5\n4", "", holds(-3, 1000, 0.5, 4)},
		{"floats after uint64", "9223372036854775808\n0.5", "", holds(1<<63, 0.5)},
		{"both signs, exact", "9223372036854775808\n-1", "", holds[float64](1<<63, -1)},
		{"specials", "NaN\n-nan\ninf\n-Infinity\n-0", "", holds(quietNaN, quietNaN, inf, -inf, negativeZero)},
		{"large floats, abridged", "1.152921504606847e+18\n-1.1529215046068470e18", "", holds[float64](1<<60, -1<<60)},
		{"printed to many digits", "1.000000000000000056e-01\n0.10000000000000001", "", holds(0.1, 0.1)},
		{"quotes", "\"3.5\"\n \" 2 \"", "", holds(3.5, 2)},
		{"Fortran and Microsoft C", "1.5D+03\n-nan(ind)\n2d-1", "", holds(1500, quietNaN, 0.2)},
		{"integer after a float", "0.5\n-0\n7\n9007199254740994", "", holds(0.5, negativeZero, 7, 1<<53+2)},
		{"whole numbers", "1e2\n-128.0\n-0", "int8", holds[int8](100, -128, 0)},
		{"whole, past 2^53", "9007199254740993.0\n1.8446744073709551615e19", "uint64", holds[uint64](1<<53+1, math.MaxUint64)},
		{"rounding on request", "9007199254740993\n0.5", "float64", holds(1<<53, 0.5)},
		{"float32 rounds once", "1.00000005960464477539063", "float32", holds[float32](1 + 1.0/(1<<23))},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			f, err := openText(t, test.content, test.typeName)
			if err != nil {
				t.Fatal(err)
			}
			test.check(t, f)
			if f.Note != "" {
				t.Errorf("unexpected note %q", f.Note)
			}
		})
	}
}

func TestTitlesAreSkippedWithANote(t *testing.T) {
	for title, note := range map[string]string{
		"delay":                   `skipped line 1, "delay", as a title`,
		`"x1"`:                    `"\"x1\""`,
		"2m_temperature":          `"2m_temperature"`,
		"# 5":                     `"# 5"`,
		"Temp\xe9rature":          `"Temp\xe9rature"`,
		"Run B, May\n\n---\ninfo": `skipped 3 lines above the data, from "Run B, May" to "info"`,
	} {
		f, err := openText(t, title+"\n2\n1\n", "")
		if err != nil {
			t.Errorf("title %q: %v", title, err)
			continue
		}
		holds[int64](2, 1)(t, f)
		if !strings.Contains(f.Note, note) {
			t.Errorf("title %q: note is %q, want %q in it", title, f.Note, note)
		}
	}
}

func TestDamagedFirstNumberIsNotATitle(t *testing.T) {
	for _, first := range []string{"1,5", "1 000", "1_000", "1_0.5", "1.2.3", "$5", "5 kg", "12%", "\u22125", "--5", "1e", "0x1F", "N/A", "#DIV/0!"} {
		_, err := openText(t, first+"\n2\n", "")
		wantError(t, err, "line 1: "+stream.Quote(first)+" is not a number")
	}
}

func TestBadTextIsRefused(t *testing.T) {
	tests := []struct{ content, typeName, want string }{
		{"1\r\n\r\n1,5\r\n", "", `keys.txt": line 3: "1,5" is not a number: want one number a line`},
		{"1\ntotal\n", "", `line 2: "total" is not a number`},
		{"1\n\x1b[2J\n", "", `line 2: "\x1b[2J" is not a number`},
		{"a,1\nb,2\n", "", `line 1: "a,1" is not a number, and no number follows`},
		{strings.Repeat("word\n", 101) + "1\n", "", "nor are the next 100 lines"},
		{npyMagic + "\x01\x00\n1\n", "", "must end in .npy or .bin"},
		{"1\n" + strings.Repeat("1 ", maxLine), "", "line 2 is longer than 64 KiB"},
		{"1e999\n", "float64", "out of range, and the type is float64"},
		{"0.01e-999\n", "", "out of range"},
		{"1e39\n", "float32", "out of range, and the type is float32"},
		{"128\n", "int8", "out of range, and the type is int8"},
		{"-129\n", "int8", "out of range"},
		{"65536\n", "uint16", "out of range"},
		{"-1\n", "uint64", "out of range"},
		{"1e999999999\n", "int64", "out of range"},
		{"1.5\n", "int32", "not a whole number"},
		{"1.00000000000000000001\n", "int32", "not a whole number"},
		{"NaN\n1\n", "int32", `line 1: "NaN" is not a whole number`},
	}
	for _, test := range tests {
		_, err := openText(t, test.content, test.typeName)
		wantError(t, err, test.want)
	}
}

func TestCRLFAcrossBuffersIsOneLineEnd(t *testing.T) {
	_, err := openText(t, strings.Repeat("1\r\n", 50_000)+"x", "")
	wantError(t, err, "line 50001:")
}

func TestFloatsAreWrittenPlainly(t *testing.T) {
	keys := []float64{math.NaN(), math.Inf(-1), math.Copysign(0, -1), 1e-7, 0.1, 3, 1e6, 1 << 60, 1e300, math.Inf(1)}
	const want = "NaN\n-inf\n-0\n1e-07\n0.1\n3\n1000000\n1152921504606846976\n1e+300\ninf\n"
	if text := encode(stream.Text, keys); text != want {
		t.Errorf("wrote %q, want %q", text, want)
	}
}

func TestOpenRoundsWhatNoTypeHolds(t *testing.T) {
	f, err := openText(t, "9007199254740993\n0.30000000000000003\n", "")
	if err != nil {
		t.Fatal(err)
	}
	holds(1<<53, 0.30000000000000003)(t, f)
}

func TestLineThatMayBeANumberIsNoTitle(t *testing.T) {
	for _, first := range []string{"USD 5", "EUR5", "5 US dollars", "Run 7", "about 1,200 each", "x=3", "R$5"} {
		_, err := openText(t, first+"\n2\n", "")
		wantError(t, err, "line 1: "+stream.Quote(first)+" may be a title or a number: give --header")
	}
}

func FuzzText(f *testing.F) {
	for _, seed := range []string{"1\n-2\r\n3", "1\n18446744073709551615", "0.1\n1e22\n-7\n.5", "9007199254740993\n-0"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		if strings.Trim(content, "0123456789+-.eE\r\n") != "" {
			t.Skip("strconv has no view on other characters")
		}
		file, err := Open(fileWith(t, "keys", content), Options{})
		if err != nil || file.Note != "" {
			return
		}
		defer file.Close()
		switch lines := strings.Fields(content); file.Type.kind {
		case signed:
			holds(parseAll(t, lines, func(s string) (int64, error) { return strconv.ParseInt(s, 10, 64) })...)(t, file)
		case unsigned:
			holds(parseAll(t, lines, func(s string) (uint64, error) { return strconv.ParseUint(strings.TrimPrefix(s, "+"), 10, 64) })...)(t, file)
		default:
			holds(parseAll(t, lines, func(s string) (float64, error) { return strconv.ParseFloat(s, 64) })...)(t, file)
		}
	})
}

func parseAll[K any](t *testing.T, lines []string, parse func(string) (K, error)) (keys []K) {
	for _, line := range lines {
		key, err := parse(line)
		if err != nil {
			t.Fatal(err)
		}
		keys = append(keys, key)
	}
	return keys
}
