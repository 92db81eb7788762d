//go:build peers

package main

import (
	"bufio"
	_ "embed"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

//go:embed time_numpy.py
var numpyScript string

// numpy is a Python process that times NumPy, whose sorts are x86-simd-sort.
type numpy struct {
	version  string
	requests io.WriteCloser
	answers  *bufio.Reader
	process  *exec.Cmd
	keys     *os.File
}

func startNumpy(python string) (n *numpy, err error) {
	n = &numpy{process: exec.Command(python, "-c", numpyScript)}
	n.process.Stderr = os.Stderr
	if n.requests, err = n.process.StdinPipe(); err != nil {
		return nil, err
	}
	answers, err := n.process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := n.process.Start(); err != nil {
		return nil, err
	}
	n.answers = bufio.NewReader(answers)
	if _, err := fmt.Fscanln(n.answers, &n.version); err != nil {
		return nil, fmt.Errorf("%s did not start NumPy: %w", python, err)
	}
	n.keys, err = os.CreateTemp("", "lanesort-peers-")
	return n, err
}

func (n *numpy) stop() {
	n.requests.Close()
	_ = n.process.Wait() // whatever went wrong has been printed
	n.keys.Close()
	os.Remove(n.keys.Name())
}

// timeNumpy returns how long NumPy takes for "sort", "argsort" or "partition".
func timeNumpy[K order.Key](n *numpy, operation string, keys []K) (elapsed time.Duration, err error) {
	if err := os.WriteFile(n.keys.Name(), raw.Bytes(keys), 0o600); err != nil {
		return 0, err
	}
	if _, err := fmt.Fprintf(n.requests, "%s %T %s\n", operation, keys[0], n.keys.Name()); err != nil {
		return 0, err
	}
	_, err = fmt.Fscanln(n.answers, &elapsed)
	return elapsed, err
}
