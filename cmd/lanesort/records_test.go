package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestRecords(t *testing.T) {
	const in = "b\n1a\x002b\xff0a\x001"
	checkTables(t,
		sorts("by a field", "--record 3 --by 0+1", in, "a\x002a\x001b\n1b\xff0"),
		sorts("by two", "--record 3 --by 0+1:desc --by 2+1", in, "b\xff0b\n1a\x001a\x002"),
		sorts("whole", "--record 3", in, "a\x001a\x002b\n1b\xff0"),
		sorts("reversed without repeats", "--record 3 --by 0+2 -ru", in, "b\xff0b\n1a\x002"),
		sorts("positions", "--record 3 --by 2+1 --argsort --top 3", in, "2\n0\n3\n"),
		sorts("like gzip", "--record 3", "\x1f\x8b\x08\x00bc", "\x00bc\x1f\x8b\x08"),
		refuses("part of a record", "--record 5", in, "its 12 bytes are not a whole number of records of 5"),
		refuses("past the end", "--record 3 --by 1+3", in, "goes past the end of a record of 3 bytes"),
		refuses("no field", "--record 3 --by 1", in, "takes OFFSET+WIDTH"),
		refuses("a type", "--record 3 --by 0+1:number", in, "compare by their bytes"),
		refuses("as text", "--record 3 --output-format text", in, "raw records cannot be written as text"),
		refuses("with lines", "--record 3 --lines", in, "--record cannot be used with --lines"),
	)
}

func TestCheckNamesTheFirstRowOutOfOrder(t *testing.T) {
	checkTables(t,
		refuses("numbers", "--check", "title\n1\n\n# note\n2.5\n2\n1\n", `line 6: "2" is out of order`),
		refuses("the last line has no end", "--check --lines", "a\nc\nb", `line 3: "b" is out of order`),
		refuses("rows of two lines", "--check --by n", "s,n\n\"a\nb\",9\n\n\"c\nd\",10\ne,9\n", `line 7: "e,9" is out of order`),
		refuses("descending", "-c -r --lines", "b\na\nc\n", `line 3: "c" is out of order`),
		refuses("a repeat", "-cu --lines", "a\nb\nb\n", `line 3: "b" is out of order, or a repeat`),
		refuses("records", "--check --record 2 --by 1+1", "zayab\x00", "row 3 is out of order"),
		refuses("an output", "--check -o out", "1\n", "--check cannot be used with --output"),
	)
	// Read month first, as the first rows allow, these would be out of order.
	days := "day\n" + strings.Repeat("02/01/2020\n", 1<<15) + strings.Repeat("01/02/2020\n", 1<<15) + "13/02/2020\n"
	wantSuccess(t, run(t, days, self, "sort", "--check", "--by", "day"), "", "65537 rows by \"day\" (times): they are in order")
	wantSuccess(t, run(t, days, self, "sort", "--merge", "--by", "day"), days, "merged 65537 rows")
}

func TestMerge(t *testing.T) {
	files := map[string]string{
		"a.csv": "Sales\nid,n\na,9\nb,10\n\n", "b.csv": "id,n\nc,9\nd,9.5\n", "bad": "3\n1\n", "out": "old",
		"a.npy": npyOf(t, []int16{-1, 3, 3}), "b.npy": npyOf(t, []int16{2, 3}),
	}
	var many, lines []string
	for i := range 250 { // more than are opened at once
		many, lines = append(many, fmt.Sprint("part", i)), append(lines, fmt.Sprintln(i), fmt.Sprintln(i+1000))
		files[many[i]] = fmt.Sprint(i, "\n", i+1000, "\n")
	}
	inDirWith(t, files)
	merge := func(stdin, args string, want, said string) {
		t.Helper()
		wantSuccess(t, run(t, stdin, self, strings.Fields("sort --merge "+args)...), want, said)
	}
	merge("", "a.csv b.csv --by n", "Sales\nid,n\na,9\nc,9\nd,9.5\nb,10\n\n", "merged 4 rows")
	merge(files["b.csv"], "- a.csv --by n --count", "count,n\n2,9\n1,9.5\n1,10\n", "merged 4 rows")
	merge("", "a.npy b.npy --output-format npy", npyOf(t, []int16{-1, 2, 3, 3, 3}), "merged 5 int16 keys")
	merge("", "a.npy b.npy --output-format npy -u", npyOf(t, []int16{-1, 2, 3}), "wrote 3")
	slices.SortFunc(lines, func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) })
	merge("", strings.Join(many, " ")+" --memory 16M", strings.Join(lines, ""), "merged 500 int64 keys")
	merge("k\n007\n7\n7\n8.0\n8\nNA\n\"\"\n", "--by k --count", "count,k\n1,007\n2,7\n1,8\n1,8.0\n1,\"\"\n1,NA\n", "merged 7 rows")
	merge("k,v\nw,a\n", "--by k --top 0", "k,v\n", "wrote 0")
	merge("a\n"+strings.Repeat("b\n", 1<<20)+"end\n", "--lines --footer-rows 1 --top 1", "a\nend\n", "wrote 1")
	wantFailure(t, run(t, strings.Repeat("2\n", 1<<20)+"1\n", self, strings.Fields("sort -m --type int8 --top 1")...), "is out of order")
	for _, flags := range []string{"--lines", "--type int8", "--by 1 --no-header"} {
		wantFailure(t, run(t, "", self, strings.Fields("sort -m part0 bad -o out "+flags)...), "line 2: ")
	}
	wantDir(t, files)
}

func TestRowsOfManyCells(t *testing.T) {
	const width = 10_000
	row := func(first, last string) string { return first + strings.Repeat(",x", width-2) + "," + last + "\n" }
	header, a, b := row("id", `"last"`), row("2", "\"p\nq\""), row("1", "z")
	blanks := func(text string) string { return strings.ReplaceAll(text, ",", " ") }
	checkTables(t,
		sorts("by the first", "--by id", header+a+b, header+b+a),
		sorts("by the name of the last", "--by last", header+b+a, header+a+b),
		sorts("counts", "--by 10000 --header --count", header+b+b, "count,\"last\"\n2,z\n"),
		sorts("blanks", "--by 10000 --no-header --delimiter blank", blanks(b+row("3", "y")), blanks(row("3", "y")+b)),
		sorts("blank but for the last", "--by last", header+b+strings.Repeat(",", width-1)+"a\n", header+strings.Repeat(",", width-1)+"a\n"+b),
		refuses("one too many", "--by id", header+a+b+b+"0,"+b, "line 6: "),
	)
}
