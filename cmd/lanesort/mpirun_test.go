//go:build unix

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/lanesort/lanesort/bench"
	"github.com/lanesort/lanesort/comm/mpi"
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/engine"
	"github.com/lanesort/lanesort/internal/testing/mpitest"
)

// A launcher starts the command under one MPI's mpirun.
type launcher struct {
	mpitest.MPI
	binary string
}

func (l launcher) run(t *testing.T, ranks int, args string) mpitest.Result {
	t.Helper()
	return l.Run(t, ranks, l.binary, strings.Fields(args)...)
}

// shell runs script on each rank, with the command as $0 and its number in $rank.
func (l launcher) shell(t *testing.T, ranks int, script string) mpitest.Result {
	t.Helper()
	return l.Run(t, ranks, "sh", "-c", "rank=${OMPI_COMM_WORLD_RANK:-$PMI_RANK}; "+script, l.binary)
}

func TestUnderMpirun(t *testing.T) {
	mpitest.Each(t, func(t *testing.T, m mpitest.MPI) {
		l := launcher{m, m.Build(t, ".")}
		t.Run("info", l.testInfo)
		t.Run("binary in place", l.testBinaryInPlace)
		t.Run("text", l.testText)
		t.Run("table in place", l.testTableInPlace)
		t.Run("more than memory", l.testMoreThanMemory)
		t.Run("array on standard output", l.testArrayOnStandardOutput)
		t.Run("ranks that disagree", l.testRanksThatDisagree)
		t.Run("ranks that differ harmlessly", l.testRanksThatDifferHarmlessly)
		t.Run("unshared directory", l.testUnsharedDirectory)
		t.Run("second reading on the root", l.testSecondReadingOnTheRoot)
		t.Run("killed rank", l.testKilledRank)
		t.Run("root killed while writing", l.testRootKilledWhileWriting)
		t.Run("misuse", l.testMisuse)
		t.Run("bench", l.testBench)
		t.Run("tune", l.testTune)
	})
}

func (l launcher) testInfo(t *testing.T) {
	if got := run(t, "", l.binary, "info"); !strings.Contains(got.Stdout, l.Name) {
		t.Errorf("info does not name %s: %+v", l.Name, got)
	}
}

func (l launcher) testBinaryInPlace(t *testing.T) {
	keys := randomKeys(100_003)
	inDirWith(t, map[string]string{"keys.npy": npyOf(t, keys)})
	wantSuccess(t, l.run(t, 4, "sort keys.npy -o keys.npy"), "", "sorted 100003 uint64 keys on 4 ranks")
	slices.Sort(keys)
	wantDir(t, map[string]string{"keys.npy": npyOf(t, keys)})
}

func (l launcher) testText(t *testing.T) {
	inDirWith(t, map[string]string{"in": "title\n2\n0.5\n2\nnan\n0.5\n"})
	wantSuccess(t, l.shell(t, 3, `exec "$0" sort - --argsort -o - <in`), "3\n1\n4\n0\n2\n", "skipped line 1")
}

func (l launcher) testTableInPlace(t *testing.T) {
	const rows = 30_000 // several pages for each rank
	var in, want strings.Builder
	for i := range rows {
		fmt.Fprintf(&in, "\"a\n%d\",%d\n", rows-i, rows-i)
		fmt.Fprintf(&want, "\"a\n%d\",%d\n", i+1, i+1)
	}
	inDirWith(t, map[string]string{"t.csv": "name,n\n" + in.String()})
	wantSuccess(t, l.run(t, 3, "sort t.csv --by n -o t.csv"), "", `30000 rows by "n" (numbers) on 3 ranks`)
	wantDir(t, map[string]string{"t.csv": "name,n\n" + want.String()})
}

func (l launcher) testMoreThanMemory(t *testing.T) {
	records := raw.String(raw.Bytes(randomKeys(3 << 20)))
	inDirWith(t, map[string]string{"in": records})
	wantSuccess(t, run(t, "", self, strings.Fields("sort in --record 16 --by 3+1 -o alone")...), "", "sorted ")
	wantSuccess(t, l.run(t, 2, "sort in --record 16 --by 3+1 --memory 16M --temp-dir . -o out"), "", "; spilled ")
	wantSuccess(t, run(t, "", "cmp", "alone", "out"), "", "")
	wantSuccess(t, l.run(t, 2, "sort out --record 16 --by 3+1 --check"), "", "in order")
}

func (l launcher) testArrayOnStandardOutput(t *testing.T) {
	inDirWith(t, map[string]string{"in.npy": npyOf(t, []int8{'\r', '\n', 0})})
	wantSuccess(t, l.run(t, 2, "sort in.npy -o - --output-format npy"), npyOf(t, []int8{0, '\n', '\r'}), "3 int8 keys")
}

// wantRefusal runs a script that ends with the command, which must fail on every rank and
// say why only once.
func (l launcher) wantRefusal(t *testing.T, ranks int, script, want string) {
	t.Helper()
	got := l.shell(t, ranks, script+"; echo status $?")
	if strings.Count(got.Stderr, "lanesort: ") != 1 || strings.Count(got.Stderr, want) != 1 || got.Stdout != strings.Repeat("status 1\n", ranks) {
		t.Errorf("%s: got %+v, want status 1 on each rank and %q once", script, got, want)
	}
}

// MPI starts only once in a launch, so each case costs one. The tests of package
// invocation have the rest.
func (l launcher) testRanksThatDisagree(t *testing.T) {
	files := map[string]string{"shard0": "4\n3\n", "shard1": "2\n1\n", "out": "old"}
	inDirWith(t, files)
	for script, want := range map[string]string{
		`"$0" sort shard$rank -o shard$rank`:                         `rank 1: the input is "shard1", but on rank 0 it is "shard0"`,
		`"$0" sort -o out <shard$rank`:                               `rank 1: standard input differs from that of rank 0`,
		`"$0" sort shard0 -o out --top $rank`:                        `rank 1: --top is "1", but on rank 0 it is "0"`,
		`"$0" sort shard0 -o out --threads $((1 - rank))`:            `rank 1: invalid argument "0" for "--threads"`,
		`set sort shard0; [ $rank = 0 ] || set tune; "$0" $* -o out`: `rank 1: the command is "lanesort tune", but on rank 0 it is "lanesort sort"`,
		`"$0" sort shard0`:                                           `lanesort: under mpirun, give -o FILE, or -o - for text`,
	} {
		l.wantRefusal(t, 2, script, want)
		wantDir(t, files)
	}
}

func (l launcher) testRanksThatDifferHarmlessly(t *testing.T) {
	inDirWith(t, map[string]string{"in": "1\n2\n1\n"})
	got := l.shell(t, 2, `[ $rank = 1 ] || exec "$0" sort in -ru -o out
		"$0" info >/dev/null
		exec "$0" sort --output="$PWD/out" --unique --descending ./in --memory 1G --threads 1 --temp-dir . --progress -q`)
	wantSuccess(t, got, "", "3 int64 keys on 2 ranks")
	wantDir(t, map[string]string{"in": "1\n2\n1\n", "out": "2\n1\n"})
}

// Rank 1 works in another directory, as if its host had other files.
func (l launcher) testUnsharedDirectory(t *testing.T) {
	other := t.TempDir()
	check(t, os.WriteFile(other+"/in.npy", []byte(npyOf(t, []int8{4, 3})), 0o600))
	check(t, syscall.Mkfifo(other+"/pipe", 0o600))
	files := map[string]string{"in.npy": npyOf(t, []int8{2, 1}), "in.txt": "2\n1\n", "out.npy": "old"}
	inDirWith(t, files)
	setUp := `here=$PWD other="` + other + `"; [ $rank != 1 ] || cd "$other"; `
	for args, want := range map[string]string{
		`in.npy -o out.npy`:         `rank 1: "in.npy" differs from the file that rank 0 has`,
		`in.txt -o "$here/out.npy"`: `rank 1: reading "in.txt": no such file or directory: the path must lead to the same file`,
		`in.txt in.txt -o out.npy`:  `rank 1: --output "out.npy" leads to`,
	} {
		l.wantRefusal(t, 3, setUp+`"$0" sort `+args, want)
		wantDir(t, files)
	}

	// The paths agree, but rank 1 cannot reach OUT: its link goes once rank 0 opens the pipe.
	l.wantRefusal(t, 3, setUp+`out=out.npy
		if [ $rank = 1 ]; then ln -s "$here" link; out=link/out.npy; { rm link; echo 1; } >pipe & fi
		"$0" sort "$other/pipe" -o $out`,
		`rank 1: writing "link/out.npy": no such file or directory: the path must lead to the same file`)
	wantDir(t, files)
}

// The column turns out to be text, and only rank 0 has the files to read again.
func (l launcher) testSecondReadingOnTheRoot(t *testing.T) {
	other := t.TempDir()
	inDirWith(t, map[string]string{"a": "k\n9\n10\n", "b": "k\nz\ny\nx\n"})
	got := l.shell(t, 2, `[ $rank = 0 ] || cd "`+other+`"; exec "$0" sort a b --by k -o -`)
	wantSuccess(t, got, "k\n10\n9\nx\ny\nz\n", `5 rows by "k" (text)`)
}

func (l launcher) testKilledRank(t *testing.T) {
	aside := t.TempDir()
	check(t, syscall.Mkfifo(aside+"/in", 0o600))
	files := map[string]string{"out.npy": "old"}
	inDirWith(t, files)

	killed := make(chan error, 1)
	go func() { killed <- killOnceReading(aside+"/in", aside+"/pid1") }()
	got := l.shell(t, 3, `echo $$ >"`+aside+`/pid$rank"; exec "$0" sort "`+aside+`/in" -o out.npy`)
	if got.ExitCode == 0 || !strings.Contains(got.Stdout+got.Stderr, "Killed") {
		t.Fatalf("got %+v, want a failure that tells of the killed rank", got)
	}
	check(t, <-killed)
	wantDir(t, files)
}

// killOnceReading waits for the job to open its input, and kills one rank.
func killOnceReading(fifo, pidFile string) error {
	in, err := os.OpenFile(fifo, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer in.Close()
	pid, err := readPID(pidFile)
	if err != nil {
		return err
	}
	return syscall.Kill(pid, syscall.SIGKILL)
}

func readPID(path string) (int, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(strings.TrimSpace(string(text)))
}

func (l launcher) testRootKilledWhileWriting(t *testing.T) {
	pidFile := t.TempDir() + "/pid"
	// Compressing takes rank 0 long enough to be seen at it. A plain file is written by
	// both ranks, and the keys of -128 make it five times as long as the input.
	for out, keys := range map[string]string{
		"out.gz": string(raw.Bytes(randomKeys(1 << 20))),
		"out":    strings.Repeat("\x80", 16<<20),
	} {
		files := map[string]string{"in.bin": keys, out: "old"}
		inDirWith(t, files)
		if !hasUnnamedFiles() {
			t.Skip("needs a file system with files without names")
		}
		check(t, os.RemoveAll(pidFile+"0"))
		ctx, stop := context.WithCancel(t.Context())
		killed := make(chan error, 1)
		go func() { killed <- killOnceWriting(ctx, pidFile+"0") }()
		got := l.shell(t, 2, `echo $$ >"`+pidFile+`$rank"; exec "$0" sort in.bin --type int8 -o `+out)
		stop()
		if err := <-killed; err != nil || got.ExitCode == 0 {
			t.Fatalf("%s: rank 0 was not killed in time: %v, %+v", out, err, got)
		}
		wantDir(t, files)
	}
}

// killOnceWriting kills a rank as soon as it has a temporary file with data.
func killOnceWriting(ctx context.Context, pidFile string) error {
	for ; ctx.Err() == nil; time.Sleep(time.Millisecond) {
		if pid, err := readPID(pidFile); err == nil && filesWithData(pid) > 0 {
			return syscall.Kill(pid, syscall.SIGKILL)
		}
	}
	return ctx.Err()
}

func (l launcher) testMisuse(t *testing.T) {
	files := map[string]string{"in": "2\n1\n"}
	inDirWith(t, files)
	wantFailure(t, l.run(t, 2, "sort in -o out --ranks 2"), "cannot be used under mpirun")
	if mpi.Implementation() == "" {
		wantFailure(t, l.Run(t, 2, self, "sort", "in", "-o", "out"), "built without MPI")
	}
	wantDir(t, files)
}

func (l launcher) testBench(t *testing.T) {
	got := l.run(t, 3, "bench --size 1000 --sweep 2,3 --rounds 1 --format json")
	var report bench.Report // a second rank's output would not parse
	if err := json.Unmarshal([]byte(got.Stdout), &report); err != nil || got.ExitCode != 0 {
		t.Fatalf("%v: %+v", err, got)
	}
	if !strings.HasPrefix(report.MPI, l.Name) || report.Hosts != 1 || len(report.Rows) != 26 {
		t.Errorf("got MPI %q, %d hosts and %d rows", report.MPI, report.Hosts, len(report.Rows))
	}
	for _, row := range report.Rows {
		if row.Oversubscribed != (row.Ranks > report.Cores) {
			t.Errorf("on %d cores, got %+v", report.Cores, row)
		}
	}
	l.wantRefusal(t, 2, `"$0" bench --input absent.npy`, "no such file")
}

func (l launcher) testTune(t *testing.T) {
	files := map[string]string{"keys.npy": npyOf(t, make([]uint8, 1000))}
	inDirWith(t, files)
	if engine.Here().Target.Fallback != nil {
		l.wantRefusal(t, 3, `[ $rank != 1 ] || export LANESORT_ISA=scalar; "$0" tune -o one.json`, "need 2 profiles")
		wantDir(t, files)
	}
	got := l.run(t, 3, "tune --quick --input keys.npy -o new/")
	if got.ExitCode != 0 || strings.Count(got.Stdout, "8-bit keys with a payload") != 1 {
		t.Errorf("got %+v, want one report", got)
	}
	_, err := os.Stat("new/" + engine.Here().ProfileName())
	check(t, err)
}
