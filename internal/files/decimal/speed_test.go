package decimal

import (
	"bytes"
	"math/rand/v2"
	"strconv"
	"testing"
)

// BenchmarkBesideStrconv shows what this package's parsing and printing gain.
func BenchmarkBesideStrconv(b *testing.B) {
	const n = 1 << 16 // too many for the branch predictor to learn
	r := rand.New(rand.NewPCG(1, 2))
	integers, floats := make([]int64, n), make([]float64, n)
	for i := range n {
		integers[i], floats[i] = int64(r.Uint64())>>r.IntN(40), 1e-3+r.ExpFloat64()
	}
	ourFloat := func(text []byte) int { n, length := Scan(text); n.Float64(); return length }
	ourInteger := func(text []byte) int { _, length := Scan(text); return length }
	theirs := func(parse func(string)) func([]byte) int {
		return func(text []byte) int {
			length := bytes.IndexByte(text, '\n')
			parse(string(text[:length]))
			return length
		}
	}
	printAndParse(b, "integers/ours", integers, AppendInt, ourInteger)
	printAndParse(b, "integers/strconv", integers,
		func(text []byte, x int64) []byte { return strconv.AppendInt(text, x, 10) },
		theirs(func(text string) { _, _ = strconv.ParseInt(text, 10, 64) }))
	printAndParse(b, "floats/ours", floats, AppendFixed, ourFloat)
	printAndParse(b, "floats/strconv", floats,
		func(text []byte, x float64) []byte { return strconv.AppendFloat(text, x, 'f', -1, 64) },
		theirs(func(text string) { _, _ = strconv.ParseFloat(text, 64) }))
}

func printAndParse[K int64 | float64](b *testing.B, name string, keys []K, appendKey func([]byte, K) []byte, parse func([]byte) int) {
	var text []byte
	printAll := func() {
		text = text[:0]
		for _, key := range keys {
			text = append(appendKey(text, key), '\n')
		}
	}
	parseAll := func() {
		for at := 0; at < len(text); at++ {
			at += parse(text[at:])
		}
	}
	printAll()
	for work, run := range map[string]func(){"print": printAll, "parse": parseAll} {
		b.Run(work+"/"+name, func(b *testing.B) {
			for b.Loop() {
				run()
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(keys)), "ns/key")
		})
	}
}
