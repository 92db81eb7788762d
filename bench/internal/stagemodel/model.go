package main

import (
	"bytes"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// A model gives llvm-mca the instructions that one call executes, as straight code. So it
// needs nobody to pick a loop, and counts a twin's bounds checks and calls as they run.
type model struct {
	program string
	llvm    string
}

// leastInstructions is how many are simulated at least. A short call is repeated, so that
// filling and draining the pipeline counts for little.
const leastInstructions = 2000

func (m model) tool(name string, arguments ...string) *exec.Cmd {
	return exec.Command(filepath.Join(m.llvm, name), arguments...)
}

// addTo adds a column of cycles a word for each processor.
func (m model) addTo(r *report, cpus []string, pattern string) error {
	p, err := openProgram(m.program)
	if err != nil {
		return err
	}
	cases, calls, err := p.trace(pattern)
	if err != nil {
		return err
	}
	code, err := m.disassemble(p)
	if err != nil {
		return err
	}
	var source bytes.Buffer
	for i := range calls {
		calls[i] = code.uninterrupted(calls[i])
		text, err := code.straighten(calls[i])
		if err != nil {
			return err
		}
		fmt.Fprintf(&source, "# LLVM-MCA-BEGIN\n%s# LLVM-MCA-END\n", strings.Repeat(text, repeats(calls[i])))
	}

	for _, cpu := range cpus {
		cycles, err := m.simulate(p.triple, cpu, source.Bytes())
		if err != nil {
			return err
		}
		if len(cycles) != len(calls) {
			return fmt.Errorf("llvm-mca gave %d results for %d calls", len(cycles), len(calls))
		}
		for i, call := range calls {
			cycles[i] /= float64(repeats(call))
		}
		r.addColumn(column{title: cpu + ", modelled cycles", modelled: true}, cases, cycles)
	}
	return nil
}

func repeats(call []uint64) int { return 1 + leastInstructions/len(call) }

var totalCycles = regexp.MustCompile(`Total Cycles: +(\d+)`)

// simulate returns the cycles of each region of source.
func (m model) simulate(triple, cpu string, source []byte) (cycles []float64, err error) {
	// What a call does is in the trace, so it costs no more than a jump.
	mca := m.tool("llvm-mca", "-mtriple="+triple, "-mcpu="+cpu, "-iterations=1", "-call-latency=1", "-all-views=false", "-summary-view")
	mca.Stdin = bytes.NewReader(source)
	summaries, err := output(mca)
	for _, match := range totalCycles.FindAllSubmatch(summaries, -1) {
		n, _ := strconv.Atoi(string(match[1])) // it is all digits
		cycles = append(cycles, float64(n))
	}
	return cycles, err
}

func (m model) disassemble(p *program) (listing, error) {
	last := p.functions[len(p.functions)-1]
	text, err := output(m.tool("llvm-objdump", "--disassemble", "--no-show-raw-insn", fmt.Sprint("--stop-address=", last.Value+last.Size), p.path))
	return parseListing(string(text)), err
}
