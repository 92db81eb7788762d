package main

import (
	"fmt"
	"io"
	"log"
	"strings"

	"github.com/mmcloughlin/avo/gotypes"
)

// A label is a place to branch to.
type label string

// An instruction is in Go's syntax, or else is only a label.
type instruction struct {
	mnemonic string
	operands []operand
	target   label // of a branch
	label    label
	cold     bool // it is seldom run, and is written after the rest
}

func (in instruction) String() string {
	if in.label != "" {
		return fmt.Sprintf("\n%s:", in.label)
	}
	var operands []string
	for _, o := range in.operands {
		operands = append(operands, o.String())
	}
	return "\t" + strings.TrimSpace(in.mnemonic+" "+strings.Join(operands, ", "))
}

// A function is one routine, whose registers are not allocated yet.
type function struct {
	signature  *gotypes.Signature
	code       []instruction
	labels     int
	frameBytes int
}

func (f *function) emit(mnemonic string, operands ...operand) {
	f.code = append(f.code, instruction{mnemonic: mnemonic, operands: operands})
}

// compute emits an instruction whose last operand is a new register.
func (f *function) compute(mnemonic string, sources ...operand) scalar {
	result := newScalar()
	f.emit(mnemonic, append(sources, result)...)
	return result
}

func (f *function) number(n int) scalar { return f.compute("MOVD", imm(n)) }

func (f *function) newLabel(name string) label {
	f.labels++
	return label(fmt.Sprintf("%s_%d", name, f.labels))
}

// place puts l at the next instruction.
func (f *function) place(l label) label {
	f.code = append(f.code, instruction{label: l})
	return l
}

func (f *function) branch(mnemonic string, target label, operands ...operand) {
	f.code = append(f.code, instruction{mnemonic: mnemonic, operands: append(operands, literal(target)), target: target})
}

// aside emits what is done instead of usual when a branch is taken, which is seldom.
func (f *function) aside(taken label, usual, seldom func()) {
	usual()
	start, joined := len(f.code), f.newLabel("joined")
	f.place(taken)
	seldom()
	f.branch("B", joined)
	for i := range f.code[start:] {
		f.code[start+i].cold = true
	}
	f.place(joined)
}

// compare sets the flags for a branch that reads "a is less than b", and so on.
func (f *function) compare(a scalar, b operand) { f.emit("CMP", b, a) }

// least returns the lesser of two signed numbers.
func (f *function) least(a, b scalar) scalar {
	f.compare(a, b)
	return f.compute("CSEL", literal("LT"), a, b)
}

// repeat runs body while at least step is left, and takes that from left each time.
func (f *function) repeat(left scalar, step int, body func()) {
	done := f.newLabel("done")
	f.emit("SUBS", imm(step), left)
	f.branch("BLT", done)
	loop := f.place(f.newLabel("loop"))
	body()
	f.emit("SUBS", imm(step), left)
	f.branch("BGE", loop)
	f.place(done)
	f.emit("ADD", imm(step), left)
}

// whileBelow runs body, which moves p, until p is not below end.
func (f *function) whileBelow(p, end scalar, body func()) {
	done := f.newLabel("done")
	f.compare(p, end)
	f.branch("BHS", done)
	loop := f.place(f.newLabel("loop"))
	body()
	f.compare(p, end)
	f.branch("BLO", loop)
	f.place(done)
}

// local makes room on the stack, and returns how far that is from the stack pointer.
func (f *function) local(bytes int) (offset int) {
	// A frame starts after the return address. The first local skips as much again, to be aligned.
	const returnAddressBytes = 8
	offset = max(returnAddressBytes+f.frameBytes, vectorBytes)
	f.frameBytes = offset + bytes - returnAddressBytes
	return offset
}

// localArray is local, and returns the address.
func (f *function) localArray(bytes int) scalar {
	return f.compute("ADD", imm(f.local(bytes)), literal("RSP"))
}

// loads and stores move a general register, by the size in memory. Loads extend with zeros.
var (
	loads  = map[int]string{1: "MOVBU", 2: "MOVHU", 4: "MOVWU", 8: "MOVD"}
	stores = map[int]string{1: "MOVB", 2: "MOVH", 4: "MOVW", 8: "MOVD"}
)

// slot returns where part of an argument or a result is, and its size.
func slot(part gotypes.Component) (place literal, size int) {
	basic, err := part.Resolve()
	if err != nil {
		log.Fatal(err)
	}
	return literal(basic.Addr.Asm()), int(gotypes.Sizes.Sizeof(basic.Type))
}

func (f *function) argument(part gotypes.Component) scalar {
	place, size := slot(part)
	return f.compute(loads[size], place)
}

func (f *function) param(name string) scalar { return f.argument(f.signature.Params().Lookup(name)) }

func (f *function) base(slice string) scalar {
	return f.argument(f.signature.Params().Lookup(slice).Base())
}

func (f *function) length(slice string) scalar {
	return f.argument(f.signature.Params().Lookup(slice).Len())
}

// finish sets the results in order, and returns.
func (f *function) finish(results ...scalar) {
	for i, result := range results {
		place, size := slot(f.signature.Results().At(i))
		f.emit(stores[size], result, place)
	}
	f.emit("RET")
}

func (f *function) write(w io.Writer, symbol string) {
	if err := allocate(f.code); err != nil {
		log.Fatalf("%s: %v", symbol, err)
	}
	fmt.Fprintf(w, "\nTEXT ·%s(SB), $%d-%d\n", symbol, f.frameBytes, f.signature.Bytes())
	for _, cold := range []bool{false, true} {
		for _, in := range f.code {
			if in.cold == cold {
				fmt.Fprintln(w, in)
			}
		}
	}
}
