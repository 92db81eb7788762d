// Package mpitest lets tests build programs against each installed MPI and
// start them under its launcher.
package mpitest

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// timeLimit is how long a job may run before it counts as hung.
const timeLimit = 60 * time.Second

// An MPI is one implementation that package mpi can be built against.
type MPI struct {
	Name string // as mpi.Implementation starts
	Tag  string // its build tag

	pkgConfig string
	launcher  string   // Debian's name, which lets both be installed
	banner    string   // in the output of a plain mpirun --version
	flags     []string // for more ranks than cores, and for threads
	packages  string
}

// The supported implementations.
var (
	OpenMPI = MPI{
		Name: "Open MPI", Tag: "mpi", pkgConfig: "ompi", launcher: "mpirun.openmpi", banner: "open-mpi.org",
		flags: []string{"--oversubscribe", "--bind-to", "none"}, packages: "openmpi-bin libopenmpi-dev",
	}
	MPICH = MPI{
		Name: "MPICH", Tag: "mpich", pkgConfig: "mpich", launcher: "mpirun.mpich", banner: "HYDRA",
		packages: "mpich libmpich-dev",
	}
)

// Each runs test as a subtest for each implementation.
func Each(t *testing.T, test func(t *testing.T, m MPI)) {
	for _, m := range []MPI{OpenMPI, MPICH} {
		t.Run(m.Tag, func(t *testing.T) { test(t, m) })
	}
}

// require returns the path of m's launcher. If m cannot be used it skips the
// test, or fails it when the environment has CI=true.
func (m MPI) require(t testing.TB) string {
	t.Helper()
	launcher, err := m.find()
	switch {
	case err == nil:
	case os.Getenv("CI") == "true":
		t.Fatalf("CI needs %s (Debian: %s): %v", m.Name, m.packages, err)
	default:
		t.Skipf("needs %s (Debian: %s): %v", m.Name, m.packages, err)
	}
	return launcher
}

func (m MPI) find() (launcher string, err error) {
	if exec.Command("pkg-config", "--exists", m.pkgConfig).Run() != nil {
		return "", errors.New("pkg-config does not find " + m.pkgConfig)
	}
	if launcher, err = exec.LookPath(m.launcher); err == nil {
		return launcher, nil
	}
	if version, err := exec.Command("mpirun", "--version").Output(); err == nil && bytes.Contains(version, []byte(m.banner)) {
		return "mpirun", nil
	}
	return "", errors.New("its mpirun is not on the PATH")
}

// Build compiles the command pkg against m and returns the binary's path.
func (m MPI) Build(t testing.TB, pkg string) string {
	t.Helper()
	return m.compile(t, pkg, "build")
}

// BuildTest is like Build for the tests of pkg.
func (m MPI) BuildTest(t testing.TB, pkg string) string {
	t.Helper()
	return m.compile(t, pkg, "test", "-c", "-vet=off")
}

func (m MPI) compile(t testing.TB, pkg string, verb ...string) string {
	t.Helper()
	m.require(t)
	binary := filepath.Join(t.TempDir(), "program")
	cmd := exec.CommandContext(t.Context(), "go", append(verb, "-ldflags=-s", "-tags", m.Tag, "-o", binary, pkg)...)
	cmd.Env = append(os.Environ(), "CGO_ENABLED=1")
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return binary
}

// A Result is how a job ended.
type Result struct {
	Stdout, Stderr string
	ExitCode       int
}

// Run starts binary on the given number of ranks and waits for the job to end.
// It fails the test if the job hangs.
func (m MPI) Run(t testing.TB, ranks int, binary string, args ...string) Result {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), timeLimit)
	defer cancel()
	cmd := exec.CommandContext(ctx, m.require(t), m.flags...)
	cmd.Args = append(append(cmd.Args, "-np", strconv.Itoa(ranks), binary), args...)
	cmd.Env = append(os.Environ(), "OMPI_ALLOW_RUN_AS_ROOT=1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1")
	// A launcher that is killed outright leaves its ranks running.
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = 5 * time.Second
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr

	err := cmd.Run()
	if ctx.Err() != nil {
		t.Fatalf("%s: still running after %v\n%s%s", cmd, timeLimit, &stdout, &stderr)
	}
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		t.Fatalf("%s: %v", cmd, err)
	}
	return Result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}
