// Package asm holds the stages of the sorts in assembly: sorting networks,
// partition, merge, radix passes and scans, in AVX2, AVX-512 and NEON for words of
// 16, 32 and 64 bits. Each has a twin in Go that gives the same result, serves every other
// processor, and is the reference in tests.
//
// The routines check no bounds, so only lanesort's own packages can call them.
//
// The assembly is written by the programs in _gen; run go generate here after
// changing them.
package asm

import "github.com/lanesort/lanesort/internal/sorting/stage"

//go:generate go run -C _gen ./x86 -isa AVX2 -pkg asm -out ../avx2_amd64.s -stubs ../avx2_amd64.go -table ../avx2_table_amd64.go
//go:generate go run -C _gen ./x86 -isa AVX512 -pkg asm -out ../avx512_amd64.s -stubs ../avx512_amd64.go -table ../avx512_table_amd64.go
//go:generate go run -C _gen ./neon -dir ..

// Stages returns the routines in this build, as a value that other modules can do
// nothing with.
func Stages() stage.Catalog { return catalog }
