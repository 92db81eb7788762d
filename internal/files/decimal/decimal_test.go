package decimal

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/lanesort/lanesort/internal/sorting/keybytes"
)

var seeds = strings.Fields(`0 -0 -0.0 007 1 1.0 10 1e1 .5 5. +5 -5 -5.01 0.001 1e-61 1e-70 1e59 1e60 1e61 -1e70 1e 1e+ . - 12x
	9007199254740992 9007199254740993 9007199254740993.0 1700000000.123456789 1700000000.123456788 0.30000000000000004
	18446744073709551615 18446744073709551616 0.000000000000000000012345678 123456789012345678901234567890.5`)

// checkScan compares what Scan and Float64 make of the start of text with strconv.
func checkScan(t *testing.T, text string) (converted bool) {
	n, length := Scan([]byte(text))
	if length == 0 {
		return false
	}
	text = text[:length]
	if digits, err := strconv.ParseUint(strings.TrimPrefix(text, "-"), 10, 64); n.Integer != (err == nil) || n.Integer && digits != n.Digits {
		t.Errorf("%s scans as %+v", text, n)
	}
	got, ok := n.Float64()
	if !ok {
		return false
	}
	if want, err := strconv.ParseFloat(text, 64); err != nil || math.Float64bits(got) != math.Float64bits(want) {
		t.Errorf("%s is %v, want %v, %v", text, got, want, err)
	}
	if exact, ok := Split([]byte(text)); !ok || !IsPrinted(exact, got) {
		t.Errorf("%s loses digits as %v", text, got)
	}
	return true
}

func FuzzScan(f *testing.F) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) { checkScan(t, text) })
}

func TestScanOfRandomNumbers(t *testing.T) {
	const trials = 50_000
	r, converted := rand.New(rand.NewPCG(1, 2)), 0
	for range trials {
		x := math.Ldexp(r.NormFloat64(), r.IntN(60)-20)
		if checkScan(t, strconv.FormatFloat(x, 'f', -1, 64)+"\n1234567") {
			converted++
		}
		checkScan(t, fmt.Sprintf("%de-%d", r.Uint64()>>r.IntN(64), r.IntN(30)))
		checkScan(t, fmt.Sprintf("%d.5", 1<<52+r.Int64N(1<<52))) // halfway between two floats
	}
	if converted < trials*9/10 {
		t.Errorf("only %d of %d printed floats took the fast path", converted, trials)
	}
}

func FuzzKeyOrder(f *testing.F) {
	for _, a := range seeds {
		for _, b := range seeds {
			f.Add(a, b)
		}
	}
	f.Fuzz(func(t *testing.T, a, b string) {
		keyA, exactA := keyAndValue(t, a)
		keyB, exactB := keyAndValue(t, b)
		if exactA == nil || exactB == nil {
			return
		}
		// What follows a key must not count.
		if bytes.Compare(keyA, keyB) != exactA.Cmp(exactB) || len(keyA) < len(keyB) && bytes.HasPrefix(keyB, keyA) {
			t.Errorf("%s has key %x, and %s has %x", a, keyA, b, keyB)
		}
	})
}

// keyAndValue returns nils unless text is a number that big.Rat can hold.
func keyAndValue(t *testing.T, text string) ([]byte, *big.Rat) {
	if _, exponent, _ := strings.Cut(strings.ToLower(text), "e"); len(exponent) > 4 || strings.Trim(text, "0123456789+-.eE") != "" {
		return nil, nil
	}
	n, ok := Split([]byte(text))
	if _, err := strconv.ParseFloat(text, 64); ok != (err == nil || errors.Is(err, strconv.ErrRange)) {
		t.Fatalf("%q is a number: %v, but strconv says %v", text, ok, err)
	}
	if !ok {
		return nil, nil
	}
	exact, _ := new(big.Rat).SetString(text)
	return keybytes.AppendDecimal(nil, &n), exact
}

func checkPrint(t *testing.T, word uint64) {
	if got, want := AppendUint(nil, word), strconv.FormatUint(word, 10); string(got) != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got, want := AppendInt(nil, int64(word)), strconv.FormatInt(int64(word), 10); string(got) != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if x := math.Float64frombits(word); 1e-4 <= math.Abs(x) && math.Abs(x) < 1<<53 {
		if got, want := AppendFixed(nil, x), strconv.FormatFloat(x, 'f', -1, 64); string(got) != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func FuzzPrint(f *testing.F) {
	for _, power := range powersOfTen {
		f.Add(power)
		f.Add(power - 1)
		f.Add(math.Float64bits(float64(power)/1e4) + 1)
	}
	f.Add(uint64(1 << 63))
	f.Fuzz(checkPrint)
}

func TestPrintOfRandomNumbers(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 200_000 {
		word := r.Uint64() >> r.IntN(64)
		checkPrint(t, word)
		checkPrint(t, math.Float64bits(math.Ldexp(r.NormFloat64(), r.IntN(68)-14)))
		checkPrint(t, math.Float64bits(math.Ldexp(float64(word), -r.IntN(40)))) // few bits, and so ties
		checkPrint(t, math.Float64bits(float64(word)/math.Pow10(r.IntN(20))))   // few digits
	}
}
