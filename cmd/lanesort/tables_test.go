package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A tableCase is a sort whose output must be Expect, or whose error must have ExpectError.
// If it has both, either is right.
type tableCase struct {
	Name        string   `json:"name"`
	Args        []string `json:"args"`
	Input       string   `json:"input"`
	Expect      string   `json:"expect"`
	ExpectError string   `json:"expect_error"`
}

// checkEachWay sorts the input from a pipe, from a file, and from each on several ranks.
func (c tableCase) checkEachWay(t *testing.T) {
	path := filepath.Join(t.TempDir(), "in")
	check(t, os.WriteFile(path, []byte(c.Input), 0o600))
	for _, way := range [][]string{nil, {path}, {path, "--ranks", "3"}, {"--ranks", "2"}} {
		got := run(t, c.Input, self, slices.Concat([]string{"sort"}, c.Args, way)...)
		isRight := c.Expect != "" && got.ExitCode == 0 && got.Stdout == c.Expect
		isRefused := c.ExpectError != "" && got.ExitCode == 1 && got.Stdout == "" && strings.Contains(got.Stderr, c.ExpectError)
		if !isRight && !isRefused {
			t.Fatalf("%s %s: got %.300q and %q, want %.300q or an error with %q", c.Args, way, got.Stdout, got.Stderr, c.Expect, c.ExpectError)
		}
	}
}

func sorts(name, args, in, want string) tableCase {
	return tableCase{Name: name, Args: strings.Fields(args), Input: in, Expect: want}
}

func refuses(name, args, in, said string) tableCase {
	return tableCase{Name: name, Args: strings.Fields(args), Input: in, ExpectError: said}
}

func checkTables(t *testing.T, cases ...tableCase) {
	for _, c := range cases {
		t.Run(c.Name, c.checkEachWay)
	}
}

func TestTablesAsPeopleSaveThem(t *testing.T) {
	text, err := os.ReadFile("testdata/tables.json")
	check(t, err)
	var cases []tableCase
	check(t, json.Unmarshal(text, &cases))
	checkTables(t, cases...)
}

// column returns a table whose column k has some cells, which bars part.
func column(cells string) string {
	return "k;v\n" + strings.ReplaceAll(cells, "|", ";x\n") + ";x\n"
}

// ascends returns a case in which a column's cells, given in order, are read in reverse.
func ascends(typ, cells string) tableCase {
	reversed := strings.Split(cells, "|")
	slices.Reverse(reversed)
	return sorts(cells, "--by k"+typ, column(strings.Join(reversed, "|")), column(cells))
}

func asks(typ, cells, said string) tableCase {
	return refuses(cells, "--by k"+typ, column(cells), said)
}

func TestColumnsOfNumbers(t *testing.T) {
	checkTables(t,
		ascends("", "($1,300)|-$2|7|$12.5|$1,250.50|$1.2M|$3bn"),
		ascends("", "-1,5 €|9,75 €|1.000,5 €|1 200 €"),
		ascends("", "999|1,234|1,234,567"),
		ascends("", "1,234|1,5|2"),
		ascends("", "9,000|10,000"),
		ascends("", "0|5 kg|12 kg|NA"),
		ascends("", "0|900µs|1.5s|1h"),
		ascends("", "3 MB|12 MB"),
		ascends("", "USD 9|USD 10"),
		ascends("", "1 day|2 days|10 days"),
		ascends("", "5 sq ft|10 sq ft"),
		ascends("", "5 µg/m3|10 µg/m3"),
		ascends("", "10 to go|5 or more"),
		ascends("", "45m|2h 3m|10h 1m 5s"),
		ascends("", "900|20 million|1.2 Billion"),
		ascends("", "$5 Million|$20m|$1.2b|$2Bn"),
		ascends("", "7 €|900k€|5M €"),
		refuses("money with three places", "--by k", "k,v\n5 €,a\n1.000 €,b\n", "has two readings"),
		sorts("spaces before quotes", "--by v", "k, v\na, \"10\"\nb, \"9\"\n", "k, v\nb, \"9\"\na, \"10\"\n"),
		sorts("cells that do not fit", "--by k:number --count", "k\nx\n5\nNA\ny\n5.0\nx\n", "count,k\n2,5\n1,NA\n2,x\n1,y\n"),
		ascends(":number", "512B|900|640K|1020K|1.0M|2GB|3GiB"),
		ascends(":number", "999|1,234"),
		ascends(":number", "9|10|oops"),
		ascends("", "10A|2B|3F"),
		ascends("", "10|9|a|b"),
		ascends("", "MA|NA|NZ|"),
		asks("", "999|1,234", "has two readings: --by k:number reads it as in 1,234.5, and --decimal-comma"),
		asks("", "999|1.234", "has two readings"),
		asks("", "1,5|2.5", "has a decimal comma, but"),
		asks("", "12K|3K", "may be a size or a label: --by k:number"),
		asks("", "900|640K|3GiB", "may be a size or a label"),
		asks("", "5 kg|300 g", "does not have the unit of"),
		asks("", "$5|€3", "does not have the unit of"),
		asks("", "12%|0.5", "does not have the unit of"),
		asks("", "10|9|oops", "--by k:number puts such cells last, and --by k:text"),
		asks(":number", "5 kg|300 g", "is not a number, nor is any other cell"),
		sorts("many groups", "--by k", "k,v\n"+strings.Repeat("\"1,234\",x\n", 10)+"999,x\n", "k,v\n999,x\n"+strings.Repeat("\"1,234\",x\n", 10)),
		sorts("one column with commas", "--by p", "p\n10,5\n9,75\n", "p\n9,75\n10,5\n"),
		refuses("bare amounts with commas", "", "$1,750.00\n$1,250.50\n", "--by 1 --delimiter tab"),
		sorts("bare amounts in one column", "--by 1 --delimiter tab", "$1,750.00\n$1,250.50\n", "$1,250.50\n$1,750.00\n"),
		sorts("spellings", "--by k --by v --count", "k,v\n1.10,b\n1.1,b\n1.10,a\nNA,a\n,a\n1.1,b\n", "count,k,v\n1,1.10,a\n2,1.1,b\n1,1.10,b\n1,,a\n1,NA,a\n"),
		sorts("numbers by request", "--by k:number -u", "k\n1.10\n1.1\n", "k\n1.10\n"),
	)
}

func TestColumnsOfTimes(t *testing.T) {
	t.Setenv("TZ", "Asia/Tokyo")
	checkTables(t,
		ascends("", "1969-12-31|5 Mar 2024|2024/3/6 9:30|March 7th, 2024 at 1 PM|3/23/2024|NA"),
		ascends("", "13.01.2024|02.03.2024"),
		ascends(":mdy", "03/04/2020|04/03/2020"),
		ascends("", "12/25/99|1/13/05"),
		ascends("", "Tue, 5 Mar 2024 12:00:00 GMT|Tue, 5 Mar 2024 08:00:00 EST|2024-03-05T13:00:00.0000000001Z"),
		ascends("", "12am|9:30|10:15:00.5|12 pm|9:30 p.m.|25:10:00"),
		ascends("", "Tue Mar 05 10:00:00 +0000 2024|Mon Apr 01 10:00:00 +0000 2024"),
		asks("", "-1:30|0:30|2:00", "is not a date or time"),
		ascends(":time", "Monday|tue|Sunday|someday"),
		ascends("", "2023-12-31|2024-01-01|pending"),
		asks("", "2024-01-01T10:00Z|2024-01-01T11:00", "has no time zone"),
		asks(":time", "2024-01-01 10:00 CET", "has a time zone whose offset is not known"),
		asks("", "13/01/2024|01/13/2024", "is a date with the day first, but"),
		asks(":dmy", "01/13/2024", "but :dmy was given"),
		asks(":time", "01/02/2024", "give --by k:dmy or --by k:mdy"),
		asks("", "1/13/65|1/13/75", "century"),
		asks("", "21-03-05|20-11-30", "may not end with its year"),
		asks("", "9pm|2024-01-01", "has no year"),
		asks("", "11/23/2021|2/7/2022|TBD", "--by k:time puts such cells last"),
		asks(":time", "a|b", "is not a time"),
	)
}

func TestColumnsOfText(t *testing.T) {
	checkTables(t,
		ascends(":natural", "chr2|chr14|chrX"),
		ascends(":natural", "v1.9|v1.9.1|v1.10"),
		ascends(":natural", "$900 or less|$5,000 or less"),
		ascends(":natural", "2001:db8::9|2001:db8::a|2001:db8::10"),
		ascends(":nocase", "apple|Banana|cherry|écu|Émile"),
		ascends(":nocase:natural", "a9|A10"),
		sorts("one of each", "--by k:nocase -u", "k\nStraße\nb\nSTRASSE\n", "k\nb\nStraße\n"),
		sorts("padded labels", "--by k:natural -u", "k\na1\na01\na1\n", "k\na01\na1\n"),
	)
}

func TestALateCellDecides(t *testing.T) {
	const many = 60_000 // rows, which are more than a column is first judged by
	rows := func(format string, n int) string {
		var b strings.Builder
		for i := range n {
			fmt.Fprintf(&b, format, 100_000+i)
		}
		return b.String()
	}
	nines, words := strings.Repeat("9,abc\n", many), rows("x%d,a\n", many+2)
	dates, groups, gaps := strings.Repeat("03/04/2020\n", many), strings.Repeat("1,234;x\n", many), strings.Repeat("NA,abc\n", many)
	lines, floats := strings.Repeat("5\tabc\n", many), rows("%d.5\n", many)
	checkTables(t,
		sorts("text", "--by k", "k,v\n"+nines+words+"10,a\n", "k,v\n10,a\n"+nines+words),
		sorts("text and a top", "--by k --top 1", "k,v\n"+nines+words+"10,a\n", "k,v\n10,a\n"),
		sorts("day first", "--by k", "k\n"+dates+"13/03/2020\n", "k\n13/03/2020\n"+dates),
		sorts("decimal comma", "--by k", "k;v\n2;x\n"+groups+"1,5;x\n", "k;v\n"+groups+"1,5;x\n2;x\n"),
		sorts("numbers after gaps", "--by k", "k,v\n"+gaps+"10,a\n9,a\n", "k,v\n9,a\n10,a\n"+gaps),
		sorts("a cell of two lines", "--by k", "k\tv\n"+lines+"1\t\"a\nb\"\n"+lines, "k\tv\n1\t\"a\nb\"\n"+lines+lines),
		sorts("a long number", "", floats+"+7\n1.00000000000000000001\nNaN\n", "NaN\n1.00000000000000000001\n7\n"+floats),
		sorts("a footer", "--by k --footer-rows 1", "k,v\n"+nines+"1,a\n\nall,2\n", "k,v\n1,a\n"+nines+"\nall,2\n"),
		refuses("a total", "--by v", "k,v\n"+nines+"TOTAL:,9\nSource: us\n", "--footer-rows 2 keeps it last"),
		refuses("a zone", "--by k", "k\n"+strings.Repeat("2024-05-31T09:00\n", many)+"2024-05-31T09:00Z\n", "has no time zone"),
	)
}

func TestRowsThatAreNotData(t *testing.T) {
	const gaps = "k,v\nb,1\n\n# one\n#c,3\n,\na,2\n# \"two\" , x, y\n"
	const fenced = "```csv\nk,v\nb,2\na,1\n```\n"
	checkTables(t,
		sorts("asides follow", "--by k", gaps, "k,v\n#c,3\na,2\nb,1\n\n# one\n,\n# \"two\" , x, y\n"),
		sorts("asides are not counted", "--by k --argsort", gaps, "1\n2\n0\n"),
		sorts("asides are no keys", "--by v -u --top 1", "k,v\n\n\nb,2\na,1\n", "k,v\na,1\n\n\n"),
		sorts("comments stay on top", "--by 1", "# made up\n2,b\n1,a\n", "# made up\n1,a\n2,b\n"),
		sorts("many comments", "--by 1:natural --by 2", "#v4\n##a=<b,c>\n##d=<e,f>\n##g=<h,i>\n#CHROM\tPOS\nchr10\t5\nchr2\t7\n",
			"#v4\n##a=<b,c>\n##d=<e,f>\n##g=<h,i>\n#CHROM\tPOS\nchr2\t7\nchr10\t5\n"),
		sorts("an indented comment", "--by k", "k,v\nb,2\n  # one\na,1\n", "k,v\na,1\nb,2\n  # one\n"),
		sorts("a closing fence follows", "--by k", fenced, "```csv\nk,v\na,1\nb,2\n```\n"),
		sorts("a closing fence is not counted", "--by k --argsort", fenced, "1\n0\n"),
		sorts("fences and no header", "--by 2", "```\nb,2\na,1\n```\n", "```\na,1\nb,2\n```\n"),
		sorts("a rule", "--by v", "| k | v |\n|---|--:|\n| b | 10 |\n| a | 2 |\n", "| k | v |\n|---|--:|\n| a | 2 |\n| b | 10 |\n"),
		sorts("as psql prints", "--by k --footer-rows 1", " k | v\n---+---\n b | 1\n a | 2\n(2 rows)\n\n", " k | v\n---+---\n a | 2\n b | 1\n(2 rows)\n\n"),
		refuses("a count of rows", "--by k", "k,v\nb,2\na,1\n(2 rows)\n", "--footer-rows 1 keeps"),
		refuses("a source", "--by k", "k,v\nb,2\na,1\nSource: us\n", "--footer-rows 1 keeps"),
		refuses("notes set apart", "--by k", "k,v\nb,2\na,1\n,\nData from us,\nLast updated in May,\n", "--footer-rows 2 keeps"),
		refuses("a mean below a total", "--by v", "k,v\nb,2\na,1\nTotal,3\nAverage,1.5\n", "--footer-rows 2 keeps"),
		refuses("a label that ends in total", "--by v", "k,n,v\nb,x,2\na,y,1\nAll,US Total,3\n", "--footer-rows 1 keeps"),
		sorts("dashes for no value", "--by v", "k,v\n--,--\na,1\n", "k,v\na,1\n--,--\n"),
		sorts("a sentence", "--by k", "k,v\nb,fine\na,it took a week in total\n", "k,v\na,it took a week in total\nb,fine\n"),
		sorts("a short last row", "--by k", "k,v\nb,2\nc,1\na b\n", "k,v\na b\nb,2\nc,1\n"),
		sorts("a footer and its notes", "--by v --footer-rows 1", "k,v\nb,2\na,1\nSum,0\n# end", "k,v\na,1\nb,2\nSum,0\n# end\n"),
		sorts("no footer", "--by k --footer-rows 0", "k,v\nZ,2\nTotal,1\n", "k,v\nTotal,1\nZ,2\n"),
		sorts("a category", "--by v", "k,v\nTotal,3\nMen,2\nTotal,1\n", "k,v\nTotal,1\nMen,2\nTotal,3\n"),
		sorts("lines", "--lines --header-rows 2 --footer-rows 1", "z\ny\nc\nb\na", "z\ny\nb\nc\na\n"),
		sorts("numbers", "--header-rows 2 --footer-rows 1", "Run 7\n5\n2\n1\nTotal 3\n", "1\n2\n"),
		sorts("a title and no header", "--by 1 --header-rows 1", "May\n2,b\n1,a\n", "May\n1,a\n2,b\n"),
		refuses("a title or a short row", "--by 2", "bob\nann,5\ncy,3\n", "--header-rows"),
		refuses("a title or an amount", "", "USD 1 200\n3\n1\n", "may be a title or a number"),
		refuses("years as names", "--by 2", "land,2019,2020\nb,5,1\na,3,2\n", "--header or --no-header"),
		refuses("numbered columns", "--by 2", "0,1\n0.5,0.25\n", "--header or --no-header"),
		sorts("stray quotes in a ragged TSV", "--by k", "k\tv\n3\t\"a\n2\n1\tb\"\n", "k\tv\n1\tb\"\n2\n3\t\"a\n"),
		sorts("a tab in quotes", "--by k", "k\tv\n2\t\"a\tb\"\n1\tc\n", "k\tv\n1\tc\n2\t\"a\tb\"\n"),
		refuses("quotes of both sorts", "--by k", "k\tv\n4\t\"x\ny\"\n3\t\"a\n1\tb\"\n", "may be text"),
		sorts("CR and a last CRLF", "--by k", "k\r2\r1\r\n", "k\r1\r2\r\n"),
		sorts("CR and a last LF", "--by k", "k\r"+strings.Repeat("2\r", 9000)+"1\n", "k\r1"+strings.Repeat("\r2", 9000)+"\n"),
	)
}

func TestDigitsAreKept(t *testing.T) {
	checkTables(t,
		sorts("as savetxt prints", "", "1.000000000000000056e-01\n-2.500000000000000000e+00\n", "-2.5\n0.1\n"),
		sorts("a wide integer", "", "9007199254740993\n5e-1\n0\n-0\n", "-0\n0\n0.5\n9007199254740993\n"),
		sorts("beyond any type", "-r", "1e-999\n18446744073709551616\n1e999\n1.2345e-323\n", "1e999\n18446744073709551616\n1.2345e-323\n1e-999\n"),
		sorts("positions", "--argsort", "0.30000000000000003\n0.3\n", "1\n0\n"),
		sorts("counts", "--count", "2\n1.0\n1\n", "2\t1\n1\t2\n"),
		sorts("rounded on request", "--type float64", "0.30000000000000003\n", "0.30000000000000004\n"),
		refuses("binary", "--output-format npy", "1\n0.30000000000000003\n", `line 2: "0.30000000000000003" would be rounded`),
	)
}

func TestLogs(t *testing.T) {
	const a, b, c = `{"t":"2024-05-31T09:00:00.5Z","a.b":2,"u":"\u00e9"}` + "\n", `{"t":"2024-05-31T09:00:00Z","a":{"b":10},"u":"z"}` + "\n", `{"t":null}` + "\n"
	checkTables(t,
		sorts("times", "--by t", c+a+"\n"+b, b+a+c+"\n"),
		sorts("dots", "--by a.b --input-format jsonl", b+c+a, a+b+c),
		sorts("escapes", "--by u --count", a+b+b, "2\t\"z\"\n1\t\"\\u00e9\"\n"),
		refuses("cut short", "--by t", a+`{"t":1`, `line 2: "{\"t\":1" is not JSON`),
		refuses("an object", "--by a", b, "name a field inside it"),
		refuses("mistyped", "--by time", a+b, `has no column "time", nor has any other row`),
		sorts("du", "--delimiter blank --by 1:number", "1.5M\t./a b\n640K\t./c\n", "640K\t./c\n1.5M\t./a b\n"),
		sorts("ps", "--delimiter blank --by pid:desc", "PID CMD\n 9 a b\n10 c d\n", "PID CMD\n10 c d\n 9 a b\n"),
		sorts("beyond most rows", "--delimiter blank --no-header --by 3 --count", "a\nb\nc d e\n", "1 e\n2 \n"),
	)
}

func TestFlagsOfGNUSort(t *testing.T) {
	inDirWith(t, map[string]string{"in": "1\n"})
	for args, ours := range map[string]string{
		"-k2,2 in": "--by COLUMN", "-t , in": "--delimiter", "-rn in": ":number", "-V in": ":natural", "-f in": ":nocase", "-h in": ":number", "-h": ":number",
	} {
		wantFailure(t, run(t, "1K\n", self, strings.Fields("sort "+args)...), ours)
	}
	for _, flag := range []string{"-h", "--help"} {
		if got := run(t, "", self, "sort", flag); got.ExitCode != 0 || !strings.Contains(got.Stdout, "Usage:") {
			t.Errorf("%s: got %+v, want help", flag, got)
		}
	}
}
