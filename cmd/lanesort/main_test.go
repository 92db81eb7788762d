package main

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lanesort/lanesort/internal/files/keyfile"
	"github.com/lanesort/lanesort/internal/files/sheet"
	"github.com/lanesort/lanesort/internal/files/stream"
	"github.com/lanesort/lanesort/internal/sorting/engine"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
	"github.com/lanesort/lanesort/internal/testing/mpitest"
	"github.com/lanesort/lanesort/internal/testing/recipes"
	"github.com/lanesort/lanesort/sortkernels"
	profiles "github.com/lanesort/lanesort/tuning-profiles"
)

// asCommand, in the environment, makes the test binary act as lanesort.
const asCommand = "LANESORT_TEST_AS_COMMAND"

var self string

func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		main()
		saveStatus()
		return
	}
	var err error
	if self, err = os.Executable(); err != nil {
		panic(err)
	}
	os.Setenv(asCommand, "1")
	m.Run()
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func run(t *testing.T, stdin, program string, args ...string) mpitest.Result {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return mpitest.Result{Stdout: stdout.String(), Stderr: stderr.String(), ExitCode: cmd.ProcessState.ExitCode()}
}

func wantSuccess(t *testing.T, got mpitest.Result, stdout, inStderr string) {
	t.Helper()
	if got.ExitCode != 0 || got.Stdout != stdout || strings.Count(got.Stderr, inStderr) != 1 {
		t.Errorf("got %+v, want success, stdout %q and %q once in stderr", got, stdout, inStderr)
	}
}

func wantFailure(t *testing.T, got mpitest.Result, inStderr string) {
	t.Helper()
	if got.ExitCode == 0 || !strings.Contains(got.Stderr, inStderr) {
		t.Errorf("got %+v, want a failure with %q in stderr", got, inStderr)
	}
}

// inDirWith moves the test to a new directory that holds the given files.
func inDirWith(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range files {
		check(t, os.WriteFile(name, []byte(content), 0o600))
	}
}

// wantDir checks that the directory holds the given files and nothing else.
func wantDir(t *testing.T, files map[string]string) {
	t.Helper()
	if names, _ := filepath.Glob("*"); len(names) != len(files) {
		t.Errorf("the directory holds %q, want %d files", names, len(files))
	}
	for name, want := range files {
		if got, err := os.ReadFile(name); err != nil || string(got) != want {
			t.Errorf("%s holds %.40q, %v; want %.40q", name, got, err, want)
		}
	}
}

func randomKeys(n int) []uint64 {
	random := rand.New(rand.NewPCG(1, 2))
	keys := make([]uint64, n)
	for i := range keys {
		keys[i] = random.Uint64()
	}
	return keys
}

func npyOf[K sortkernels.Key](t *testing.T, keys []K) string {
	t.Helper()
	numbers := keyfile.New(keyfile.Options{Type: keyfile.TypeOf[K]()}, sheet.Options{})
	batch := numbers.NewBatch()
	keyfile.SetSorted(batch, keys, nil)
	return string(numbers.Heading(stream.NPY, int64(len(keys)))) + string(numbers.Print(stream.NPY, new([]byte), batch, 0, len(keys)))
}

func TestSortText(t *testing.T) {
	const in = "delay\r\n3\r\n-0.5\r\nNaN\r\n3\r\n"
	for _, test := range []struct{ args, stdout, stderr string }{
		{"", "NaN\n-0.5\n3\n3\n", "sorted 4 float64 keys with kernel " + sortkernels.Explain[float64](4, false).Kernel},
		{"--type float32 --ranks 3", "NaN\n-0.5\n3\n3\n", "4 float32 keys on 3 ranks"},
		{"--argsort --progress", "2\n1\n0\n3\n", `standard input: skipped line 1, "delay"`},
	} {
		wantSuccess(t, run(t, in, self, strings.Fields("sort - -o - "+test.args)...), test.stdout, test.stderr)
	}
}

func TestErrorsAreOneLineAndChangeNothing(t *testing.T) {
	files := map[string]string{"in.txt": "2\n1\n", "bad.txt": "1,5\n2\n", "cut.npy": npyOf(t, randomKeys(9))[:150], "out": "old"}
	inDirWith(t, files)
	for args, want := range map[string]string{
		"sort in.txt absent -o out":           `reading "absent": `,
		"sort in.txt cut.npy -o out":          "its format is npy, but that of the first input is text",
		"sort in.txt -o x.npz":                `writing "x.npz": the format .npz is not supported`,
		"sort in.txt -o x.parquet":            ".parquet is not supported",
		"sort in.txt -o x.XLSX":               ".xlsx is not supported",
		"sort in.txt -o x.npy --lines":        "cannot be written as .npy",
		"sort in.txt --by 1 --lines":          "--by cannot be used with --lines",
		"sort in.txt --delimiter ,":           "needs --by",
		"sort in.txt --memory lots":           "want a size such as",
		"sort in.txt --threads 0":             "from 1 to 1024",
		"sort in.txt --top -1":                "want a number of rows",
		"sort in.txt --missing zero":          "want nan or skip",
		"sort in.txt --temp-dir absent":       `cannot use --temp-dir "absent"`,
		"sort in.txt -o new -o out":           `"new" was given first`,
		"tune -o out --type int8":             "--type says how to read --input",
		"tune -o out --input=":                "the name is empty",
		"tune -o absent/out":                  `cannot write "absent/out"`,
		"tune -o out/":                        `cannot write "out/"`,
		"tune -o out --input in.txt":          "too few",
		"tune -o in.txt --input in.txt":       "would replace",
		"sort in.txt -o out --fast":           "unknown flag: --fast (see 'lanesort sort --help')",
		"sort in.txt -o out --type int":       `unknown type "int": want one of int8,`,
		"sort in.txt -o out --ranks 0":        "from 1 to 1024",
		"sort in.txt -o out --ranks 1025":     "from 1 to 1024",
		"sort absent -o out":                  `lanesort: reading "absent": `,
		"sort . -o out":                       `reading ".": it is a directory`,
		"sort in.txt -o .":                    `writing ".": it is a directory`,
		"sort bad.txt -o absent/out":          `writing "absent/out": `,
		"sort bad.txt -o bad.txt --ranks 4":   `"bad.txt": line 1: "1,5" is not a number`,
		"sort cut.npy -o out --ranks 4":       "claims 9 keys, but the file holds 2",
		"sort cut.npy -o new.npy --type int8": "holds uint64, but --type says int8",
	} {
		got := run(t, "", self, strings.Fields(args)...)
		wantFailure(t, got, want)
		if strings.Count(got.Stderr, "\n") != 1 || got.Stdout != "" {
			t.Errorf("%s: got %+v, want only one line, on stderr", args, got)
		}
		wantDir(t, files)
	}
}

func TestUnusableSettingIsAnError(t *testing.T) {
	for _, name := range []string{"LANESORT_ISA", "LANESORT_KERNEL", "LANESORT_PROFILE"} {
		t.Run(name, func(t *testing.T) {
			t.Setenv(name, "bogus")
			for _, args := range []string{"info", "sort - -o - --ranks 2"} {
				got := run(t, "1\n", self, strings.Fields(args)...)
				wantFailure(t, got, `"bogus"`)
				if strings.Count(got.Stderr, "\n") != 1 || (got.Stdout != "") != (args == "info") {
					t.Errorf("%s: got %+v, want one line on stderr, and only info to print more", args, got)
				}
			}
		})
	}
}

func TestAlgorithms(t *testing.T) {
	const keys = "5\n-3\n5\n0\n-3\n"
	for _, algorithm := range []string{"hypercube", "counting"} {
		args := []string{"sort", "-", "-o", "-", "--ranks", "3", "--algorithm", algorithm}
		wantSuccess(t, run(t, keys, self, args...), "-3\n-3\n0\n5\n5\n", "5 int64 keys")
		wantSuccess(t, run(t, keys, self, append(args, "--argsort")...), "1\n4\n3\n0\n2\n", "5 int64 keys")
	}
	counting := strings.Fields("sort - -o - --ranks 2 --algorithm counting")
	wantFailure(t, run(t, "1.5\n", self, counting...), "takes integers")
	wantSuccess(t, run(t, "99999999\n0\n", self, counting...), "0\n99999999\n", "kernel counting")
	wantFailure(t, run(t, "1\n", self, "sort", "-", "-o", "-", "--algorithm", "bogo"), "want hypercube or counting")
}

func TestInfo(t *testing.T) {
	var got info
	check(t, json.Unmarshal([]byte(run(t, "", self, "info", "--json").Stdout), &got))
	if !slices.Equal(got.Kernels, sortkernels.Kernels()) || len(got.Types) != len(keyfile.Types()) {
		t.Fatalf("info --json gives %+v", got)
	}
	text := run(t, "", self, "info").Stdout
	for i, typ := range keyfile.Types() {
		if got.Types[i].Type != typ.String() || !strings.Contains(text, "\n"+typ.String()+" ") {
			t.Errorf("no entry for %v in %+v, or in:\n%s", typ, got.Types[i], text)
		}
	}
}

func TestInfoShowsTheRecipesOfAProfileInAFolder(t *testing.T) {
	stage, param := recipe.Stages[0], recipe.TailDivisor
	rule := profiles.Rule{KeyBits: 64, MinKeys: 77, Kernel: "pdq", Params: profiles.Params{param.Name: 54321}}
	profile := recipes.ProfileOf(profiles.Host(), profiles.Rule{KeyBits: 64, Kernel: "pdq"}, rule)
	inDirWith(t, map[string]string{engine.Here().ProfileName(): string(profile)})
	t.Setenv("LANESORT_PROFILE", ".")

	var got info
	check(t, json.Unmarshal([]byte(run(t, "", self, "info", "--json").Stdout), &got))
	i := slices.IndexFunc(got.Recipes, func(r recipeInfo) bool { return r.KeyBits == 64 && r.MinKeys == 77 })
	if i < 0 {
		t.Fatalf("the rule is not among %+v", got.Recipes)
	}
	shown := got.Recipes[i]
	if shown.Params[param.Name] != 54321 || len(shown.Params) != len(recipe.Params) || len(shown.Stages) != len(recipe.Stages) {
		t.Errorf("got %+v, want the profile's value, and every other default", shown)
	}
	text := run(t, "", self, "info").Stdout
	if !strings.Contains(text, " 54321*") || strings.Count(text, "*") != 2 || !strings.Contains(text, shown.Stages[stage.Name]) {
		t.Errorf("want the stages, and a star in the legend and on one value:\n%s", text)
	}
}

func TestSizeRangesAreExact(t *testing.T) {
	explain := func(n int) sortkernels.Choice {
		switch {
		case n < 3 || n >= 100_000_001:
			return sortkernels.Choice{Kernel: "a"}
		case n < 12_345:
			return sortkernels.Choice{Kernel: "b"}
		default:
			return sortkernels.Choice{Kernel: "c"}
		}
	}
	const want = "a, b from 3 keys, c from 12345 keys, a from 100000001 keys"
	if got := formatRanges(sizeRanges(explain)); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
