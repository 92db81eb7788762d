package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"log"

	"github.com/mmcloughlin/avo/gotypes"

	"github.com/lanesort/lanesort/asm/_gen/contract"
	"github.com/lanesort/lanesort/asm/_gen/network"
)

const (
	vectorBytes = 16
	// batchVectors are in flight in most loops. The widest cores have four vector pipes.
	batchVectors = 4
)

var log2 = network.Log2

// An output is the generated files, without their headers.
type output struct {
	data, text, stubs bytes.Buffer
	tables            map[string]bool
}

// An emitter adds instructions on words of one size to a function.
type emitter struct {
	*function
	out            *output
	wordBytes      int
	implementation string
}

func (e emitter) lanes() int { return vectorBytes / e.wordBytes }

// inLanesOf returns the emitter that sees the same vectors as words of another size.
func (e emitter) inLanesOf(bytes int) emitter {
	e.wordBytes = bytes
	return e
}

func (e emitter) Variant() contract.Variant {
	return contract.Variant{ISA: "NEON", WordBytes: e.wordBytes, Implementation: e.implementation}
}

func (e emitter) Shape() (lanes, maxSegments int) { return e.lanes(), segments }

func (e emitter) Function(symbol, signature string, body func(emitter)) {
	parsed, err := gotypes.ParseSignature(signature)
	if err != nil {
		log.Fatal(err)
	}
	e.function = &function{signature: parsed}
	body(e)
	e.write(&e.out.text, symbol)
	fmt.Fprintf(&e.out.stubs, "\n//go:noescape\nfunc %s%s\n", symbol, parsed)
}

// table returns the address of n read-only bytes, a multiple of 8, which are emitted on
// first use. Tables of one name must be the same.
func (e emitter) table(name string, n int, value func(i int) byte) scalar {
	if !e.out.tables[name] {
		e.out.tables[name] = true
		data := make([]byte, n)
		for i := range data {
			data[i] = value(i)
		}
		fmt.Fprintln(&e.out.data)
		for i := 0; i < n; i += 8 {
			fmt.Fprintf(&e.out.data, "DATA %s<>+%d(SB)/8, $%#016x\n", name, i, binary.LittleEndian.Uint64(data[i:]))
		}
		fmt.Fprintf(&e.out.data, "GLOBL %s<>(SB), RODATA|NOPTR, $%d\n", name, n)
	}
	return e.compute("MOVD", literal("$"+name+"<>(SB)"))
}

// wordTable is table for n words.
func (e emitter) wordTable(name string, n int, word func(i int) int) scalar {
	return e.table(e.sized(name), n*e.wordBytes, func(i int) byte { return byte(word(i/e.wordBytes) >> (8 * (i % e.wordBytes))) })
}

// sized names a table that depends on the size of the words.
func (e emitter) sized(name string) string { return fmt.Sprint(name, 8*e.wordBytes) }
