package main

import (
	"bytes"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/sys/unix"

	"github.com/lanesort/lanesort/internal/machine/raw"
)

const mebibyte = 1 << 20

// peakFile is where the command, run by a test, leaves its status as it ends. The peak that
// its parent is told would start from the parent's own.
const peakFile = "LANESORT_TEST_STATUS"

func saveStatus() {
	if status, err := os.ReadFile("/proc/self/status"); err == nil && os.Getenv(peakFile) != "" {
		_ = os.WriteFile(os.Getenv(peakFile), status, 0o600) // the test fails if it is missing
	}
}

func numberIn(t *testing.T, text, pattern string) float64 {
	t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if match == nil {
		t.Fatalf("%q has no %s", text, pattern)
	}
	n, err := strconv.ParseFloat(match[1], 64)
	check(t, err)
	return n
}

func packed(t *testing.T, text string, window int) string {
	t.Helper()
	var out bytes.Buffer
	w, err := zstd.NewWriter(&out, zstd.WithWindowSize(window), zstd.WithEncoderLevel(zstd.SpeedFastest))
	check(t, err)
	_, err = w.Write([]byte(text))
	check(t, err)
	check(t, w.Close())
	return out.String()
}

func TestMemoryMeansWhatItSays(t *testing.T) {
	if raw.Race {
		t.Skip("the race detector multiplies memory")
	}
	var short, mixed, wide strings.Builder
	for i, key := range randomKeys(2 << 20) {
		fmt.Fprintln(&short, key)
		if fmt.Fprintln(&mixed, key); i%(1<<17) == 0 {
			fmt.Fprint(&mixed, strings.Repeat("x", 2*mebibyte), key, "\n")
		}
	}
	for i := range 12 {
		fmt.Fprint(&wide, 20-i, strings.Repeat(",1", mebibyte), "\n")
	}
	for _, c := range []struct {
		name, file, in, flags string
		memory, longestRow    int // in MiB
	}{
		{"tiny memory", "in", short.String(), "--lines --memory 500", 16, 0},
		{"numbers on many threads", "in", short.String(), "--argsort --threads 64 --memory 40M", 40, 0},
		{"some long lines", "in", mixed.String(), "--lines --memory 20M", 20, 2},
		{"a merge of long lines", "in", strings.Repeat("a\n", mebibyte) + strings.Repeat("x", 2*mebibyte), "--lines --memory 40M --merge" + strings.Repeat(" in", 11), 40, 2},
		{"empty lines", "in", strings.Repeat("\n", 10*mebibyte), "--lines --memory 20M", 20, 0},
		{"a million cells", "in", wide.String(), "--by 1 --memory 20M", 20, 2},
		{"the window of zstd", "in.zst", packed(t, short.String(), 32*mebibyte), "--lines --memory 60M", 60, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			inDirWith(t, map[string]string{c.file: c.in})
			t.Setenv(peakFile, "status")
			got := run(t, "", self, strings.Fields("sort --temp-dir . -o out "+c.file+" "+c.flags)...)
			wantSuccess(t, got, "", "; spilled ")
			status, err := os.ReadFile("status")
			check(t, err)
			const copies = 5
			if peak, most := numberIn(t, string(status), `VmHWM:\s*(\d+) kB`)/1024, c.memory+30+copies*c.longestRow; peak > float64(most) {
				t.Errorf("it took %.1f MiB, want at most %d", peak, most)
			}
			if spilled := numberIn(t, got.Stderr, `spilled ([\d.]+) MiB`); c.file == "in" && spilled > 1.25*float64(len(c.in)*(1+strings.Count(c.flags, " in")))/mebibyte {
				t.Errorf("it spilled %.1f MiB of %d bytes", spilled, len(c.in))
			}
		})
	}
}

func TestWhatCannotFitIsRefused(t *testing.T) {
	if raw.Race {
		t.Skip("the race detector reserves terabytes")
	}
	lines := strings.Repeat("a line\n", mebibyte)
	inDirWith(t, map[string]string{
		"long.zst": packed(t, lines, 128*mebibyte), "later.zst": packed(t, lines, mebibyte) + packed(t, lines, 128*mebibyte),
		"line": strings.Repeat("x", 40*mebibyte), "wide": strings.Repeat("2"+strings.Repeat(",1", mebibyte)+"\n", 20),
	})
	const limited = `ulimit -d 300000; exec "$0" sort --threads 2 --temp-dir . -o /dev/null `
	for args, want := range map[string]string{
		"long.zst --lines":        "it takes 128 MiB of memory to decompress",
		"wide long.zst --lines":   "it takes 128 MiB of memory to decompress",
		"later.zst --lines":       "a part of it takes too much memory to decompress",
		"line --lines --ranks 64": "and a sort needs 256.0 MiB",
		"line --lines":            "line 1 is longer than",
		"line --record 41943040":  "each of its rows is longer than",
	} {
		got := run(t, "", "sh", "-c", limited+args, self)
		if wantFailure(t, got, want); strings.Count(got.Stderr, "\n") != 1 {
			t.Errorf("%s: want one line, got %.300q", args, got.Stderr)
		}
	}
	wantSuccess(t, run(t, "", "sh", "-c", limited+"wide --by 1", self), "", "sorted 20 rows")

	// Down to a limit at which the runtime can hardly start, a sort ends well or in one line.
	for limit := 160_000; ; limit -= 5000 {
		got := run(t, lines, "sh", "-c", fmt.Sprintf(`ulimit -d %d; exec "$0" sort --lines --threads 2 --temp-dir . -o /dev/null`, limit), self)
		if got.ExitCode != 0 {
			wantFailure(t, got, "and a sort needs 16.0 MiB")
			break
		}
	}
}

func TestMergeOfMoreInputsThanMayBeOpen(t *testing.T) {
	inDirWith(t, map[string]string{"in": "a\nb\n"})
	got := shell(t, `ulimit -n 32; exec "$0" sort --merge --lines --count --temp-dir .`+strings.Repeat(" in", 50))
	if want := "50\ta\n50\tb\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestDefaultFolderToSpillTo(t *testing.T) {
	inDirWith(t, map[string]string{"in": strings.Repeat("a line\n", 4*mebibyte)})
	const full = `ulimit -f 20; exec "$0" sort in --lines --memory 16M`
	wantFailure(t, run(t, "", "sh", "-c", "export TMPDIR=.; "+full, self), `spilling to ".": file too large`)
	if unix.Access("/var/tmp", unix.W_OK) != nil {
		t.Skip("/var/tmp cannot be written to")
	}
	wantFailure(t, run(t, "", "sh", "-c", "unset TMPDIR; "+full, self), `spilling to "/var/tmp": file too large`)
}
