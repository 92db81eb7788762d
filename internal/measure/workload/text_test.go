package workload

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestTextsDependOnlyOnTheSeed(t *testing.T) {
	// Tokens and paths take seconds to read.
	for _, text := range []Text{Words, UUIDs, URLs, LongPrefixes} {
		t.Run(string(text), func(t *testing.T) {
			keys, err := text.Make(100, rand.New(rand.NewPCG(1, 2)))
			if errors.Is(err, ErrNoText) {
				t.Skip(err)
			}
			again, _ := text.Make(100, rand.New(rand.NewPCG(1, 2)))
			if err != nil || len(keys) != 100 || slices.IsSorted(keys) || !slices.Equal(keys, again) {
				t.Errorf("got %q and %q, %v", keys, again, err)
			}
		})
	}
}

func TestTokensAreAsWritten(t *testing.T) {
	got := appendTokens(nil, []byte("x := f(1) // why\n"))
	if want := []string{"x", ":=", "f", "(", "1", ")"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNestedStringsArePrefixesOfTheNext(t *testing.T) {
	keys := make([]string, 50)
	FillStrings(keys, Nested, rand.New(rand.NewPCG(1, 2)))
	slices.Sort(keys)
	for i, key := range keys {
		if len(key) != i+1 || !strings.HasPrefix(keys[len(keys)-1], key) {
			t.Fatalf("key %d is %q", i, key)
		}
	}
}

func TestIsSortFuncOfSeesDisorderAndLoss(t *testing.T) {
	for sorted, want := range map[string]bool{"a b b": true, "b a b": false, "a a b": false} {
		if IsSortFuncOf(strings.Fields(sorted), []string{"b", "a", "b"}, strings.Compare) != want {
			t.Errorf("%q: want %t", sorted, want)
		}
	}
}
