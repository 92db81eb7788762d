package main

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A listing has the instruction at each address.
type listing map[uint64]listed

type listed struct {
	text  string
	entry uint64 // of its function
	next  uint64 // the address after it
}

// remark is what llvm-objdump adds that an assembler would not take. An address that it
// names becomes a label.
var remark = regexp.MustCompile(`\s+(//|# ).*|0x[0-9a-f]+ <.*`)

func parseListing(text string) listing {
	code := listing{}
	var entry, before uint64
	for line := range strings.Lines(text) {
		// A line reads "ADDRESS <FUNCTION>:" or "ADDRESS: INSTRUCTION".
		place, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		place, isInstruction := strings.CutSuffix(place, ":")
		address, err := strconv.ParseUint(place, 16, 64)
		switch {
		case err != nil:
		case isInstruction:
			code[before] = listed{code[before].text, code[before].entry, address}
			code[address], before = listed{text: strings.TrimSpace(rest), entry: entry}, address
		default:
			entry = address
		}
	}
	return code
}

// uninterrupted returns a trace without the times when the runtime grew the stack or stopped
// the goroutine. A function that lets it do so then starts again.
func (code listing) uninterrupted(trace []uint64) (kept []uint64) {
	for len(trace) > 0 {
		in := code[trace[0]]
		if !strings.Contains(in.text, "<runtime.morestack") {
			kept, trace = append(kept, trace[0]), trace[1:]
			continue
		}
		for kept[len(kept)-1] != in.entry {
			kept = kept[:len(kept)-1]
		}
		kept, trace = kept[:len(kept)-1], trace[slices.Index(trace, in.entry):]
	}
	return kept
}

var callMnemonic = regexp.MustCompile(`^(blr?|callq?)\s`)

// straighten returns the instructions of a trace, in the assembler's syntax.
func (code listing) straighten(trace []uint64) (string, error) {
	if len(trace) == 0 {
		return "", errors.New("a call ran nothing that is traced")
	}
	var text strings.Builder
	for i, address := range trace {
		in := code[address]
		if in.text == "" {
			return "", fmt.Errorf("the listing has nothing at %#x", address)
		}
		if callMnemonic.MatchString(in.text) && i+1 < len(trace) && trace[i+1] == in.next {
			return "", fmt.Errorf("%s leaves the functions that are traced", in.text)
		}
		fmt.Fprintln(&text, remark.ReplaceAllStringFunc(in.text, func(match string) string {
			if strings.HasPrefix(match, "0x") {
				return "elsewhere"
			}
			return ""
		}))
	}
	return text.String(), nil
}
