//go:build peers

package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"
)

// A child is a peer in a process of its own. It prints its version, and then
// answers each line of request with the nanoseconds that the work took.
type child struct {
	name    string
	command *exec.Cmd

	// These are set once it has started.
	version  string
	requests io.WriteCloser
	answers  *bufio.Reader
}

// newChild does not start the process. Env is added to this one's environment.
func newChild(name string, env []string, program string, args ...string) *child {
	command := exec.Command(program, args...)
	command.Env = append(os.Environ(), env...)
	command.Stderr = os.Stderr
	return &child{name: name, command: command}
}

func (c *child) hasStarted() bool { return c.command.Process != nil }

func (c *child) start() (err error) {
	if c.requests, err = c.command.StdinPipe(); err != nil {
		return err
	}
	answers, err := c.command.StdoutPipe()
	if err != nil {
		return err
	}
	c.answers = bufio.NewReader(answers)
	if err = c.command.Start(); err == nil {
		_, err = fmt.Fscanln(c.answers, &c.version)
	}
	if err != nil {
		return fmt.Errorf("%s did not start %s: %w", c.command.Path, c.name, err)
	}
	return nil
}

// time sends a request, first starting the process if need be.
func (c *child) time(request string) (elapsed time.Duration, err error) {
	if !c.hasStarted() {
		if err := c.start(); err != nil {
			return 0, err
		}
	}
	if _, err = fmt.Fprintln(c.requests, request); err == nil {
		_, err = fmt.Fscanln(c.answers, &elapsed)
	}
	if err != nil {
		return 0, fmt.Errorf("%s did not answer: %w", c.name, err)
	}
	return elapsed, nil
}

func (c *child) stop() {
	if c.hasStarted() {
		c.requests.Close()
		_ = c.command.Wait() // whatever went wrong has been printed
	}
}

// A pool is children that get their input through files in one folder.
type pool struct {
	dir      string
	children []*child
}

func (p pool) stop() {
	for _, c := range p.children {
		c.stop()
	}
}

// versions names the children that have started.
func (p pool) versions() (versions []string) {
	for _, c := range p.children {
		if c.hasStarted() {
			versions = append(versions, c.name+" "+c.version)
		}
	}
	return versions
}
