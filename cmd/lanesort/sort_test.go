package main

import (
	"encoding/binary"
	"fmt"
	"math"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/lanesort/lanesort/internal/files/stream"
)

// A sortCase is a sort of a file onto itself. If want is empty it must fail.
type sortCase struct{ name, args, in, want, said string }

func checkSorts(t *testing.T, file string, cases []sortCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			inDirWith(t, map[string]string{file: c.in})
			got := run(t, "", self, append([]string{"sort", file, "-o", file}, strings.Fields(c.args)...)...)
			if c.want != "" {
				wantSuccess(t, got, "", c.said)
				wantDir(t, map[string]string{file: c.want})
				return
			}
			if wantFailure(t, got, c.said); strings.Count(got.Stderr, "\n") != 1 {
				t.Errorf("want one line, got %q", got.Stderr)
			}
			wantDir(t, map[string]string{file: c.in})
		})
	}
}

func TestSortNumbers(t *testing.T) {
	cases := []sortCase{
		{"titles stay", "", "A17\nB3\n5\n2\n", "A17\nB3\n2\n5\n", "kept on top 2 lines"},
		{"raw keys have no title", "--type uint8 --output-format bin", "v\n98\n97\n", "ab", `skipped line 1, "v"`},
		{"comments stay", "", "v\n2\n1\n# end\n", "v\n# end\n1\n2\n", `line 4: "# end" is a comment`},
		{"numeric header", "--header", "0\n5\n-2\n", "0\n-2\n5\n", "2 int64 keys"},
		{"header like a quantity", "--header", "5 kg\n5\n-2\n", "5 kg\n-2\n5\n", "2 int64 keys"},
		{"only one header", "--header", "v\nUSD 5\n3\n", "", `line 2: "USD 5" is not a number`},
		{"empty row between titles", "", "Report\n\"\"\nv\n3\n2\n", "Report\nv\n2\n3\n", "kept on top 2 lines"},
		{"missing above a comment", "--missing nan", "v\n\"\"\n# c\n3\n", "v\n# c\nNaN\n3\n", "2 float64 keys"},
		{"no header", "--no-header", "A17\n5\n", "", `line 1: "A17" is not a number`},
		{"blank has no position", "--argsort", "p\n30\n\n10\n", "p\n1\n0\n", `line 3: "" is blank, and has no position: --missing nan`},
		{"blank counts", "--argsort --missing nan", "p\n30\n\n10\n", "p\n1\n2\n0\n", "3 float64 keys"},
		{"a word and a number", "", "USD 5\n3\n2\n", "", `line 1: "USD 5" may be a title or a number`},
		{"digits stay", "", "1700000000.123456789\n2\n", "2\n1700000000.123456789\n", "2 numbers by their digits"},
		{"a footer stays", "--footer-rows 1", "2\n1\nend\n", "1\n2\nend\n", "2 int64 keys"},
		{"descending top", "-r -u --top 2", "1\n3\nNaN\n3\n2\n", "3\n2\n", "wrote 2"},
		{"descending count", "-r --algorithm counting --argsort", "1\n3\n1\n", "1\n0\n2\n", "3 int64 keys"},
		{"a table", "", "a,b\n1,2\n", "", "--by COLUMN"},
	}
	for _, null := range []string{`""`, "?", `\N`, "<NA>", "NULL", "#N/A"} {
		in := "v\n" + null + "\n3\n2\n"
		cases = append(cases,
			sortCase{"missing", "", in, "", "line 2: " + stream.Quote(null) + " is not a number, but a missing value: give --missing"},
			sortCase{"missing as NaN", "--missing nan", in, "v\nNaN\n2\n3\n", "3 float64 keys"},
			sortCase{"missing skipped", "--missing skip", in, "v\n2\n3\n", "is a missing value, and was skipped"})
	}
	checkSorts(t, "keys.csv", cases)
}

func TestSortTables(t *testing.T) {
	utf16 := func(text string) string {
		encoded, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		check(t, err)
		return encoded
	}
	const many = 100_000 // rows, which are more than a column is first judged by
	nines := strings.Repeat("9,a\n", many)
	checkSorts(t, "table.csv", []sortCase{
		{"bytes are kept", "--by id", "\ufeffid,p\r\n10,\"a\r\nb\"\r\n007,\"1,50\"", "\ufeffid,p\r\n007,\"1,50\"\r\n10,\"a\r\nb\"\r\n", `"id" (numbers)`},
		{"CRLF only in a cell", "--by id", "id,p\n2,\"a\r\nb\"\n1,c", "id,p\n1,c\n2,\"a\r\nb\"\n", "2 rows"},
		{"two keys", "--by a --by b:desc", "a,b\ny,1\nx,9\nx,10\n", "a,b\nx,10\nx,9\ny,1\n", `"a" (text), then "b" (numbers, descending)`},
		{"exact", "--by 1", "9007199254740993\n1700000000.123456789\n9007199254740992\n1700000000.123456788\n",
			"1700000000.123456788\n1700000000.123456789\n9007199254740992\n9007199254740993\n", " rows by"},
		{"missing is last", "--by b -r", "a,b\n1,NA\n2,1\n3,\n4\n5,2\n", "a,b\n5,2\n2,1\n1,NA\n3,\n4\n", "5 rows"},
		{"missing is skipped", "--by b --missing skip", "a,b\n1,NA\n2,1\n", "a,b\n2,1\n", `line 2: "1,NA" lacks a key`},
		{"missing is NaN", "--by b --missing nan", "a,b\n2,1\n1,NA\n", "a,b\n1,NA\n2,1\n", "2 rows"},
		{"None is a word", "--by a", "a\nZoo\nNone\n", "a\nNone\nZoo\n", "(text)"},
		{"letter case", "--by id", "ID\n2\n1\n", "ID\n1\n2\n", "2 rows"},
		{"blank row", "--by b", "a,b\n\n1,2\n", "a,b\n1,2\n\n", "1 rows"},
		{"as text", "--by a:text", "a\n9\n10\n", "a\n10\n9\n", "(text)"},
		{"titles", "--by n", "Sales, May\n\nk;n\na;2\nb;1\n", "Sales, May\n\nk;n\nb;1\na;2\n", `line 1, "Sales, May", as a title`},
		{"padded title", "--by 2", "Sales,,\nk,n,m\na,2,0\nb,1,0\n", "Sales,,\nk,n,m\nb,1,0\na,2,0\n", "as a title"},
		{"first row with a gap", "--by 1", "5,\n2,3\n4,5\n", "2,3\n4,5\n5,\n", " rows by"},
		{"tabs", "--by k", "k\tn\n\"b\" c\t1,5\n!\t2\n", "k\tn\n!\t2\n\"b\" c\t1,5\n", "2 rows"},
		{"pipes and CR", "--by n", "k|n\ra|2\rb|1\r", "k|n\rb|1\ra|2\r", "2 rows"},
		{"CR, and LF in a cell", "--by 1 --header", "k,v\rb,\"x\ny\"\ra,z\r", "k,v\ra,z\rb,\"x\ny\"\r", "2 rows"},
		{"spaces", "--by 2 --delimiter : --no-header", "a: 10\nb: 9 \n", "b: 9 \na: 10\n", "(numbers)"},
		{"UTF-16", "--by é", utf16("é\tn\r\nb\t1\r\na\t2\r\n"), utf16("é\tn\r\na\t2\r\nb\t1\r\n"), "2 rows"},
		{"a true U+FFFD", "--by k", utf16("k\n😀\n\ufffd\n"), utf16("k\n\ufffd\n😀\n"), "2 rows"},
		{"year as a name", "--by 2024", "k,2024\na,2\nb,1\n", "k,2024\nb,1\na,2\n", "2 rows"},
		{"ISO dates", "--by d", "d\n2024-10-01\n2023-12-31T09:00\n", "d\n2023-12-31T09:00\n2024-10-01\n", "(times)"},
		{"unlike dates among texts", "--by d", "d\nx\n2024/05/30\ny\n2024-05-31\n", "d\n2024-05-31\n2024/05/30\nx\ny\n", "(text)"},
		{"padded times", "--by 1", "10:30\n09:30:15.5\n", "09:30:15.5\n10:30\n", " rows by"},
		{"unique", "--by a:number -u", "a,b\n1.0,x\n0,y\n1,z\n", "a,b\n0,y\n1.0,x\n", "wrote 2"},
		{"decimal commas", "--by p --decimal-comma", "k;p\na;1.000,5\nb;9,75\n", "k;p\nb;9,75\na;1.000,5\n", "(numbers)"},
		{"money", "--by p:number", "p\n\"$1,200\"\nask\n$9\n(5)\n", "p\n(5)\n$9\n\"$1,200\"\nask\n", `line 3: "ask" is not a number`},

		{"header in doubt", "--by 1", "z\nb\na\n", "", "give --header or --no-header"},
		{"half a character", "--by k", utf16("k\n😀\n")[:8], "", "its UTF-16 is broken"},
		{"odd UTF-16", "--by k", utf16("k\na\n") + "b", "", "its UTF-16 is broken"},
		{"a lone surrogate", "--by k", utf16("k\n") + "\x00\xdca\x00\n\x00", "", "its UTF-16 is broken"},
		{"unknown column", "--by cost", "id,price\n1,2\n", "", `no column "cost": want a number from 1 to 2, or one of "id", "price"`},
		{"twice the name", "--by a", "a,a\n1,2\n", "", "several columns"},
		{"a few words", "--by n", "n\n10\n9\noops\n", "", `line 4: "oops" in column "n" is not a number, though 2 cells are: --by n:number`},
		{"a late word", "--by k", "k,v\n" + nines + "oops,a\n", "", `line 100002: "oops"`},
		{"name for a shell", "--by it's", "it's\n10\n9\noops\n", "", `--by 'it'\''s:number'`},
		{"one number or two", "--by 1", "p\n10,5\n9,75\n", "", "--decimal-comma"},
		{"thousands", "--by p", "p\n\"1,200\"\n$9\n", "", "--by p:number"},
		{"a number turned into a date", "--by n", "n\n10\n9\n2024-03-01\n", "", `line 4: "2024-03-01" in column "n" is not a number, though 2 cells are`},
		{"open quote", "--by a", "a,b\n1,\"x\ny\"\n2,\"z\n3,w\n", "", `line 4: "2,\"z" has a quote that is not closed`},
		{"gzip under another name", "--by 1", "\x1f\x8b\x08\x00z\nb\na\n", "", "of a compressed one in .gz"},
		{"stray quote", "--by a", "a,b\n1,\"x\n2,\"y\"\n", "", "line 2: "},
		{"shifted cells", "--by b", "a,b\nx,1\ny,1\nSmith, J,2\n", "", "has 3 cells, but the table has 2 columns"},
	})
}

func TestRowPastTheLimit(t *testing.T) {
	wantFailure(t, run(t, "a,b\n1,2\n\""+strings.Repeat("no end\n", 10<<20), self, "sort", "--by", "a"), "line 3 starts a row that is longer than 64 MiB")
}

func TestSortLines(t *testing.T) {
	checkSorts(t, "lines", []sortCase{
		{"bytes", "--lines", "b\r\n\n\xff\na\tb\nB\na", "\nB\na\na\tb\nb\r\n\xff\n", "6 lines"},
		{"header", "--lines -ru --header", "h\na\nz\na\n", "h\nz\na\n", "wrote 2"},
	})
}

func npyFile(t *testing.T, descr, shape string, values ...any) string {
	dict := fmt.Sprintf("{'descr': %s, 'fortran_order': False, 'shape': %s, }", descr, shape)
	dict += strings.Repeat(" ", 63-(10+len(dict))%64) + "\n"
	file := append(binary.LittleEndian.AppendUint16([]byte(stream.NPYMagic+"\x01\x00"), uint16(len(dict))), dict...)
	for _, value := range values {
		var err error
		file, err = binary.Append(file, binary.LittleEndian, value)
		check(t, err)
	}
	return string(file)
}

func TestSortArrays(t *testing.T) {
	const fields = "[('name', '|S2'), ('', '|V1'), ('x', '<f4')]"
	a, b := []byte("a\x00?"), []byte("ab?")
	matrix := npyFile(t, "'<i2'", "(3, 2)", []int16{1, 5, 2, -1, 3, 5})
	fortran := strings.Replace(npyFile(t, "'<i2'", "(3, 2)", []int16{1, 2, 3, 5, -1, 5}), "False", " True", 1)
	byLast := npyFile(t, "'<i2'", "(3, 2)", []int16{2, -1, 1, 5, 3, 5})
	checkSorts(t, "a.npy", []sortCase{
		{"column", "", npyFile(t, "'<d'", "(2, 1)", 2.0, 1.0), npyFile(t, "'<f8'", "(2, 1)", 1.0, 2.0), "float64"},
		{"row", "-u", npyFile(t, "'int64'", "(1, 3)", []int64{2, 1, 2}), npyFile(t, "'<i8'", "(1, 2)", []int64{1, 2}), "int64"},
		{"float16", "", npyFile(t, "'<f2'", "(3,)", []uint16{0x3c00, 0xc000, 0x7e01}), npyFile(t, "'<f2'", "(3,)", []uint16{0x7e01, 0xc000, 0x3c00}), "float16"},
		{"bool", "--ranks 2", npyFile(t, "'|b1'", "(2,)", true, false), npyFile(t, "'|b1'", "(2,)", false, true), "bool"},
		{"times", "", npyFile(t, "'<M8[ns]'", "(2,)", []int64{5, math.MinInt64}), npyFile(t, "'<M8[ns]'", "(2,)", []int64{math.MinInt64, 5}), "datetime64[ns]"},
		{"matrix", "--by 2", matrix, byLast, `3 rows by "2" (int16)`},
		{"Fortran order", "--by 2", fortran, byLast, "3 rows"},
		{"Fortran order on ranks", "--by 2 --ranks 2", fortran, byLast, "3 rows"},
		{"structured", "--by name --by x:desc", npyFile(t, fields, "(3,)", b, float32(0), a, float32(-2), a, float32(-1)),
			npyFile(t, fields, "(3,)", a, float32(-1), a, float32(-2), b, float32(0)), `"name" (S2)`},
		{"big-endian to raw", "--by 2 --output-format bin", npyFile(t, "'>i2'", "(2, 2)", []byte{0, 1, 0, 9, 0, 2, 0, 3}), "\x02\x00\x03\x00\x01\x00\x09\x00", "2 rows"},
		{"big-endian fields to raw", "--by x --output-format bin", npyFile(t, "[('s', '|S2'), ('x', '>u2')]", "(2,)", []byte("ab\x01\x00cd\x00\x02")), "cd\x02\x00ab\x00\x01", "2 rows"},
		{"matrix without a key", "", matrix, "", "--by"},
		{"unknown field", "--by y", npyFile(t, fields, "(0,)"), "", `one of "name", "x"`},
		{"times as text", "--output-format text", npyFile(t, "'<m8[s]'", "(0,)"), "", "would lose the unit"},
	})
}

func TestPipesNeedNoNames(t *testing.T) {
	wantSuccess(t, run(t, "2\n1\n", self, "sort"), "1\n2\n", "2 int64 keys")
	wantSuccess(t, run(t, npyOf(t, []int8{2, 1}), self, "sort"), npyOf(t, []int8{1, 2}), "2 int8 keys")
	wantSuccess(t, run(t, npyOf(t, []int8{2, 1}), self, "sort", "-o", "-"), "1\n2\n", "2 int8 keys")
	wantSuccess(t, run(t, "cab", self, strings.Fields("sort --input-format bin --type uint8")...), "abc", "3 uint8 keys")
	wantFailure(t, run(t, "cab", self, strings.Fields("sort --input-format bin --type uint16")...), "not a multiple of 2")
	wantFailure(t, run(t, npyOf(t, []int8{2, 1})+"x", self, "sort"), "1 more bytes follow")
	if got := run(t, "title\n1\n", self, "sort", "-q"); got.Stdout != "1\n" || got.Stderr != "" {
		t.Errorf("with -q, got %+v", got)
	}
}

func TestSeveralTables(t *testing.T) {
	inDirWith(t, map[string]string{"a": "k,n\nx,2", "b": "k,n\ny,1\n", "empty": "", "other": "n,k\n1,z\n", "titled": "May\nk,n\ny,1\n"})
	wantSuccess(t, run(t, "", self, strings.Fields("sort a titled --by n")...), "May\nk,n\ny,1\nx,2\n", `"titled": kept on top line 1, "May"`)
	wantSuccess(t, run(t, "", self, strings.Fields("sort empty a b --by n")...), "k,n\ny,1\nx,2\n", "2 rows")
	wantFailure(t, run(t, "", self, strings.Fields("sort a other --by n")...), `"other": its header is not that of the first input`)

	inDirWith(t, map[string]string{"utf16": "\xff\xfek\x00\n\x00", "latin1": "k\n\xe9\n"})
	wantFailure(t, run(t, "", self, strings.Fields("sort utf16 latin1 --by k")...), "not valid UTF-8")
}
