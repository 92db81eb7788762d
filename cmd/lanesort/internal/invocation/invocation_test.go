//go:build unix

package invocation

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/local"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// parse returns the invocation of "FOLDER COMMAND OUT [IN | FLAG=VALUE]...".
func parse(t *testing.T, top, line string) Invocation {
	t.Helper()
	words := strings.Fields(strings.ReplaceAll(line, "TOP", top))
	t.Chdir(filepath.Join(top, words[0]))
	v := Invocation{Command: words[1], Output: PathOf(words[2]), Flags: map[string][]string{}}
	for _, word := range words[3:] {
		if name, value, isFlag := strings.Cut(word, "="); isFlag {
			v.Flags[name] = append(v.Flags[name], value)
		} else {
			v.Inputs = append(v.Inputs, InputOf(word))
		}
	}
	return v
}

// checkVerdict has the last of three ranks differ, and wants all to get the same verdict.
func checkVerdict(t *testing.T, first, last Invocation, refusal error, want string) {
	t.Helper()
	check(t, local.Run(3, func(c *comm.Comm) error {
		var err error
		if c.Rank() == 2 {
			err = Agree(c, last, refusal)
		} else {
			err = Agree(c, first, nil)
		}
		if want == "" && err != nil || want != "" && !strings.HasPrefix(fmt.Sprint(err), "rank 2: "+want) {
			t.Errorf("rank %d got %v, want %q", c.Rank(), err, want)
		}
		return nil
	}))
}

func TestAgree(t *testing.T) {
	top, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	for name, content := range map[string]string{
		"a/in": "2\n1\n", "a/more": "3\n", "copy/in": "2\n1\n", "copy/more": "4\n", "other/in": "1\n2\n", "empty/in": "",
	} {
		check(t, os.MkdirAll(filepath.Dir(filepath.Join(top, name)), 0o700))
		check(t, os.WriteFile(filepath.Join(top, name), []byte(content), 0o600))
	}
	check(t, os.Symlink("a", filepath.Join(top, "link")))
	for _, test := range []struct{ name, first, last, want string }{
		{"flags in another order", "a sort out in by=x top=1", "a sort out in top=1 by=x", ""},
		{"other spellings", "a sort out in more", "other sort ../a/out TOP/a/in ../link/more", ""},
		{"a linked working folder", "a sort out in", "link sort out in", ""},
		{"a copy of the input", "a sort TOP/out in", "copy sort TOP/out in", ""},
		{"inputs that only rank 0 has", "a sort - in more", ". sort - in more", ""},
		{"command", "a sort out", "a tune out", `the command is "tune", but on rank 0 it is "sort"`},
		{"extra flag", "a sort out", "a sort out top=1", `--top is "1", but on rank 0 it is not given`},
		{"missing flag", "a sort out top=1", "a sort out", `--top is not given, but on rank 0 it is "1"`},
		{"order of keys", "a sort out by=x by=y", "a sort out by=y by=x", `--by is "y" "x", but on rank 0 it is "x" "y"`},
		{"number of inputs", "a sort out in", "a sort out in more", "the number of inputs is 2, but on rank 0 it is 1"},
		{"order of inputs", "a sort out in more", "a sort out more in", `the input is "more", but on rank 0 it is "in"`},
		{"equal shards", ". sort out a/in", ". sort out copy/in", `the input is "copy/in", but on rank 0 it is "a/in"`},
		{"content of one size", "a sort - in", "other sort - in", `"in" differs from the file that rank 0 has ("TOP/other/in" has 4 bytes`},
		{"an empty input", "empty sort - in", "a sort - in", `"in" differs`},
		{"content of a later input", "a sort - in more", "copy sort - in more", `"more" differs`},
		{"output", "a sort out in", "a sort - in", `--output is "-", but on rank 0 it is "out"`},
		{"output in another folder", "a sort in in", "copy sort in in", `--output "in" leads to "TOP/copy/in", but on rank 0 to "TOP/a/in"`},
	} {
		t.Run(test.name, func(t *testing.T) {
			checkVerdict(t, parse(t, top, test.first), parse(t, top, test.last), nil, strings.ReplaceAll(test.want, "TOP", top))
		})
	}
}

func TestRefusalReachesEveryRank(t *testing.T) {
	checkVerdict(t, Invocation{Command: "sort"}, Invocation{}, errors.New("unknown flag"), "unknown flag")
}

func TestSampleNoticesAChange(t *testing.T) {
	const covered = sampleBlocks * blockBytes
	for _, test := range []struct{ size, from, to int }{
		{1, 0, 1},
		{covered, covered / 2, covered/2 + 1},
		{covered - 1, blockBytes, blockBytes + 1},
		{10 * covered, 0, 1},
		{10 * covered, 10*covered - 1, 10 * covered},
		{15 * covered, 7*covered + blockBytes, 8*covered + blockBytes}, // a 15th of the file
	} {
		zeros := strings.Repeat("\x00", test.size)
		changed := zeros[:test.from] + strings.Repeat("x", test.to-test.from) + zeros[test.to:]
		before, err := sampleChecksum(strings.NewReader(zeros), int64(test.size))
		check(t, err)
		after, err := sampleChecksum(strings.NewReader(changed), int64(test.size))
		check(t, err)
		if before == after {
			t.Errorf("%+v: the checksum is the same", test)
		}
	}
}
