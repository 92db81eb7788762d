package main

import (
	"encoding/binary"
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/lanesort/lanesort/asm/_gen/contract"
	"github.com/lanesort/lanesort/asm/_gen/network"
)

// A variant is an instruction set, a word size and an implementation.
type variant struct {
	isa         string
	vectorBytes int
	registers   int
	wordBytes   int
	// implementation is one of those below, or empty for the plainest.
	implementation string
	// onlyMinMax is set in routines that never call less, and so may leave words unsigned.
	onlyMinMax bool
}

// The implementations, named as in package recipe.
const (
	ternlog     = "ternlog"
	float       = "float"
	compress    = "compress"
	prefetching = "prefetching"
)

func avx2(wordBytes int, implementation string) variant {
	return variant{isa: "AVX2", vectorBytes: 32, registers: 16, wordBytes: wordBytes, implementation: implementation}
}

func avx512(wordBytes int, implementation string) variant {
	return variant{isa: "AVX512", vectorBytes: 64, registers: 32, wordBytes: wordBytes, implementation: implementation}
}

// dwordLanes returns the variant that sees the same vectors as 32-bit words.
func (v variant) dwordLanes() variant { return v.inLanesOf(4) }

func (v variant) inLanesOf(wordBytes int) variant {
	v.wordBytes = wordBytes
	return v
}

// inHalfVectors returns the variant of AVX2 that uses 16 bytes of each register.
func (v variant) inHalfVectors() variant {
	v.vectorBytes = 16
	return v
}

const (
	cacheLine = 64
	// prefetchBytes is how far ahead a pass asks for memory. The hardware's own
	// prefetcher stops at each page boundary.
	prefetchBytes = 2048
)

type (
	vector = reg.VecVirtual
	scalar = reg.GPVirtual
)

func (v variant) avx512() bool { return v.vectorBytes == 64 }
func (v variant) lanes() int   { return v.vectorBytes / v.wordBytes }

var log2 = network.Log2

func (v variant) Variant() contract.Variant {
	return contract.Variant{ISA: v.isa, WordBytes: v.wordBytes, Implementation: v.implementation}
}

// Shape allows as many segments as one register holds a row of.
func (v variant) Shape() (lanes, maxSegments int) { return v.lanes(), v.dwordLanes().lanes() }

func (v variant) Function(symbol, signature string, body func(variant)) {
	TEXT(symbol, 0, signature)
	Pragma("noescape")
	body(v)
}

// bySize picks the form of an instruction for v's words.
func bySize[T any](v variant, for16, for32, for64 T) T {
	return []T{for16, for32, for64}[log2(v.wordBytes)-1]
}

// byWidth is bySize for the routines that words of 16 bits do not have.
func byWidth[T any](v variant, for32, for64 T) T { return []T{for32, for64}[log2(v.wordBytes)-2] }

// end returns from a routine that used vector registers.
func end() {
	VZEROUPPER()
	RET()
}

// param loads an argument, zero-extended.
func param(name string) scalar {
	r := GP64()
	switch basic, _ := Param(name).Resolve(); gotypes.Sizes.Sizeof(basic.Type) {
	case 2:
		MOVWQZX(basic.Addr, r)
	case 4:
		MOVL(basic.Addr, r.As32())
	default:
		MOVQ(basic.Addr, r)
	}
	return r
}

// argument returns where part of an argument is, for use with no register to spare.
func argument(part gotypes.Component) Mem {
	basic, _ := part.Resolve()
	return basic.Addr
}

// returnLocal sets a result to an int on the stack.
func returnLocal(local Mem, result string) {
	r := GP64()
	MOVQ(local, r)
	Store(r, Return(result))
}

func base(slice string) scalar {
	r := GP64()
	Load(Param(slice).Base(), r)
	return r
}

func length(slice string) scalar {
	r := GP64()
	Load(Param(slice).Len(), r)
	return r
}

// address returns m's address, or any other sum of that shape.
func address(m Mem) scalar {
	r := GP64()
	LEAQ(m, r)
	return r
}

func clone(src scalar) scalar {
	r := GP64()
	MOVQ(src, r)
	return r
}

func zero() scalar {
	r := GP64()
	XORL(r.As32(), r.As32())
	return r
}

// at addresses word i of the array at p.
func (v variant) at(p, i scalar) Mem { return Mem{Base: p, Index: i, Scale: uint8(v.wordBytes)} }

var tables = map[string]Mem{}

// table returns read-only data, which is emitted on first use.
func (v variant) table(name string, data []byte) Mem {
	v.implementation = ""
	if v.vectorBytes == 16 {
		name += "Half"
	}
	name = v.Variant().Symbol(name)
	if _, ok := tables[name]; !ok {
		tables[name] = GLOBL(name, RODATA|NOPTR)
		for i := 0; i < len(data); i += 8 {
			DATA(i, U64(binary.LittleEndian.Uint64(data[i:])))
		}
	}
	return tables[name]
}

// bytes returns a table of n bytes.
func (v variant) bytes(name string, n int, value func(i int) int) Mem {
	data := make([]byte, n)
	for i := range data {
		data[i] = byte(value(i))
	}
	return v.table(name, data)
}

// dwords returns a table of n 32-bit values.
func (v variant) dwords(name string, n int, value func(i int) int) Mem {
	var data []byte
	for i := range n {
		data = binary.LittleEndian.AppendUint32(data, uint32(value(i)))
	}
	return v.table(name, data)
}

// words returns a vector's worth of v's words.
func (v variant) words(name string, value func(lane int) int) Mem {
	return v.bytes(name, v.vectorBytes, func(i int) int { return value(i/v.wordBytes) >> (8 * (i % v.wordBytes)) })
}

func (v variant) laneNumbers() Mem { return v.words("LaneNumbers", func(lane int) int { return lane }) }

// constant returns a vector with one word in every lane.
func (v variant) constant(word int) Mem {
	return v.words(fmt.Sprintf("All%X", uint64(word)), func(int) int { return word })
}

// floats returns a vector with one float32 in every lane.
func (v variant) floats(name string, value float32) Mem {
	return v.dwords(name, v.vectorBytes/4, func(int) int { return int(math.Float32bits(value)) })
}
