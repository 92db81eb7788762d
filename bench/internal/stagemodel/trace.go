package main

import (
	"bufio"
	"bytes"
	"cmp"
	"debug/elf"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// An architecture is how the tools are told of one.
type architecture struct {
	triple   string
	emulator []string
}

var architectures = map[elf.Machine]architecture{
	elf.EM_AARCH64: {"aarch64", []string{"qemu-aarch64"}},
	elf.EM_X86_64:  {"x86_64", []string{"qemu-x86_64", "-cpu", "Haswell,check=off"}},
}

// tracedFunctions are the stages and all that they call, and mark.
var tracedFunctions = regexp.MustCompile(`/lanesort/(asm|internal/(sorting/(stage|order)|machine/raw))\.|^runtime\.(mem|duff)|^main\.mark$`)

// A program is a build of stagemodel.
type program struct {
	architecture
	path      string
	functions []elf.Symbol // that are traced, by address
	mark      uint64
}

func openProgram(path string) (*program, error) {
	file, err := elf.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	p := &program{architecture: architectures[file.Machine], path: path}
	if p.triple == "" {
		return nil, fmt.Errorf("%s is for %v, which has no stages in assembly", path, file.Machine)
	}
	symbols, err := file.Symbols()
	for _, s := range symbols {
		if elf.ST_TYPE(s.Info) == elf.STT_FUNC && tracedFunctions.MatchString(s.Name) {
			p.functions = append(p.functions, s)
		}
		if s.Name == "main.mark" {
			p.mark = s.Value
		}
	}
	slices.SortFunc(p.functions, func(a, b elf.Symbol) int { return cmp.Compare(a.Value, b.Value) })
	return p, err
}

// filter returns the addresses of the traced functions, as qemu takes them. It joins
// neighbours, since qemu searches the list at every instruction.
func (p *program) filter() string {
	const alignment = 32 // of functions, at most
	var ranges []string
	start := p.functions[0].Value
	for i, f := range p.functions {
		end := f.Value + f.Size
		if i+1 < len(p.functions) && p.functions[i+1].Value < end+alignment {
			continue
		}
		ranges = append(ranges, fmt.Sprintf("%#x+%#x", start, end-start))
		if i+1 < len(p.functions) {
			start = p.functions[i+1].Value
		}
	}
	return strings.Join(ranges, ",")
}

// trace runs the cases that match a pattern under qemu. For each side of each, it returns
// the addresses of the instructions that one call executes.
func (p *program) trace(pattern string) (cases []heading, calls [][]uint64, err error) {
	log, err := os.CreateTemp("", "trace")
	if err != nil {
		return nil, nil, err
	}
	defer os.Remove(log.Name())
	defer log.Close()
	arguments := []string{"-d", "exec,nochain", "-dfilter", p.filter(), "-D", log.Name(), p.path, "-traced", "-run", pattern}
	qemu := exec.Command(p.emulator[0], slices.Concat(p.emulator[1:], arguments)...)
	// Qemu logs blocks, so each must be one instruction. Version 8.1 renamed that setting.
	qemu.Env = append(os.Environ(), "QEMU_SINGLESTEP=1", "QEMU_ONE_INSN_PER_TB=1", "GOGC=off", "GODEBUG=asyncpreemptoff=1")
	headings, err := output(qemu)
	if err != nil {
		return nil, nil, err
	}
	if err := json.Unmarshal(headings, &cases); err != nil {
		return nil, nil, err
	}
	calls, err = callsIn(log, p.mark)
	return cases, calls, err
}

func output(cmd *exec.Cmd) ([]byte, error) {
	var complaints bytes.Buffer
	cmd.Stderr = &complaints
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%.2000s", cmd.Path, err, &complaints)
	}
	return out, nil
}

// callsIn returns what lies between the marks in qemu's log. A line of that reads
// "Trace THREAD: ... [.../ADDRESS/...".
func callsIn(log io.Reader, mark uint64) (calls [][]uint64, err error) {
	caller, lines := "", bufio.NewScanner(log) // the thread that is between marks, if any
	for lines.Scan() {
		thread, rest, _ := strings.Cut(lines.Text(), ":")
		fields := strings.SplitN(rest, "/", 3)
		if !strings.HasPrefix(thread, "Trace") || len(fields) < 3 {
			continue
		}
		address, err := strconv.ParseUint(fields[1], 16, 64)
		switch {
		case err != nil:
			return nil, err
		case address == mark && caller == "":
			caller, calls = thread, append(calls, nil)
		case address == mark:
			caller = ""
		case thread == caller:
			calls[len(calls)-1] = append(calls[len(calls)-1], address)
		}
	}
	return calls, lines.Err()
}
