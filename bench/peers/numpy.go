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
	"github.com/lanesort/lanesort/internal/measure/race"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

//go:embed time_numpy.py
var numpyScript string

// A numpySetting is a value of NPY_DISABLE_CPU_FEATURES.
type numpySetting struct{ name, disabled string }

// NumPy's sorts are x86-simd-sort, whose AVX-512 code is slower than its AVX2
// code on some processors. So both run, and the faster is the peer.
var numpySettings = []numpySetting{
	{"NumPy", ""},
	{"NumPy AVX2", "X86_V4 AVX512_ICL AVX512_SPR"},
}

// numpy has a Python process for each setting, since NumPy reads that only once.
type numpy struct {
	version   string
	processes []numpyProcess
	keysPath  string // the file through which they get keys
}

type numpyProcess struct {
	name     string
	command  *exec.Cmd
	requests io.WriteCloser
	answers  *bufio.Reader
}

func startNumpy(python string) (*numpy, error) {
	keys, err := os.CreateTemp("", "lanesort-peers-")
	if err != nil {
		return nil, err
	}
	keys.Close()
	np := &numpy{keysPath: keys.Name()}
	for _, setting := range numpySettings {
		if err := np.startProcess(python, setting); err != nil {
			np.stop()
			return nil, fmt.Errorf("%s did not start NumPy: %w", python, err)
		}
	}
	return np, nil
}

func (np *numpy) startProcess(python string, setting numpySetting) error {
	command := exec.Command(python, "-c", numpyScript)
	command.Env = append(os.Environ(), "NPY_DISABLE_CPU_FEATURES="+setting.disabled)
	command.Stderr = os.Stderr
	requests, err := command.StdinPipe()
	if err != nil {
		return err
	}
	answers, err := command.StdoutPipe()
	if err != nil {
		return err
	}
	if err := command.Start(); err != nil {
		return err
	}
	p := numpyProcess{setting.name, command, requests, bufio.NewReader(answers)}
	np.processes = append(np.processes, p)
	_, err = fmt.Fscanln(p.answers, &np.version)
	return err
}

func (np *numpy) stop() {
	for _, p := range np.processes {
		p.requests.Close()
		_ = p.command.Wait() // whatever went wrong has been printed
	}
	os.Remove(np.keysPath)
}

// numpyContestants returns one for each setting. They time "sort", "argsort" or
// "partition" on what keys then holds.
func numpyContestants[K order.Key](np *numpy, operation string, keys []K) (contestants []race.Contestant) {
	for _, p := range np.processes {
		run := func() (elapsed time.Duration, err error) {
			if err := os.WriteFile(np.keysPath, raw.Bytes(keys), 0o600); err != nil {
				return 0, err
			}
			if _, err := fmt.Fprintf(p.requests, "%s %T %s\n", operation, keys[0], np.keysPath); err != nil {
				return 0, err
			}
			_, err = fmt.Fscanln(p.answers, &elapsed)
			return elapsed, err
		}
		contestants = append(contestants, race.Contestant{Name: p.name, Run: run})
	}
	return contestants
}
