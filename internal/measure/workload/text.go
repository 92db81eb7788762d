package workload

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// A Text names a kind of string that people sort.
type Text string

// The texts. The first three are real, and come from this machine.
const (
	Words        Text = "words"
	Tokens       Text = "tokens" // of Go's source, with many repeats
	Paths        Text = "paths"
	UUIDs        Text = "uuids"
	URLs         Text = "urls"
	LongPrefixes Text = "long-prefixes" // keys in an object store, which differ only in a few places
)

// Texts lists every text.
var Texts = []Text{Words, Tokens, Paths, UUIDs, URLs, LongPrefixes}

// Make returns n strings, shuffled and then laid out by [Pack]. The error wraps
// [ErrNoText] if the text is real and this machine lacks it.
func (t Text) Make(n int, r *rand.Rand) ([]string, error) {
	var keys []string
	var err error
	switch t {
	case Words:
		keys, err = words(n, r)
	case Tokens:
		keys, err = tokens(n, r)
	case Paths:
		keys, err = paths(n, r)
	case UUIDs:
		keys = generate(n, func() string { return uuid(r) })
	case URLs:
		keys = generate(n, urlDrawer(r))
	case LongPrefixes:
		keys = generate(n, func() string { return objectKey(r) })
	default:
		err = fmt.Errorf("unknown text %q", t)
	}
	Shuffle(keys, r)
	Pack(keys)
	return keys, err
}

// Shuffle puts items in random order.
func Shuffle[E any](items []E, r *rand.Rand) {
	r.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
}

// Pack moves the strings' bytes to where reading them from a file would leave
// them: end to end, in their present order. Equal strings then share no memory,
// which would let a comparison skip their bytes.
func Pack(keys []string) {
	file := strings.Join(keys, "")
	for i, key := range keys {
		keys[i], file = file[:len(key)], file[len(key):]
	}
}

func generate(n int, draw func() string) []string {
	keys := make([]string, n)
	for i := range keys {
		keys[i] = draw()
	}
	return keys
}

// letters returns from least to most random ones.
func letters(least, most int, r *rand.Rand) string {
	word := make([]byte, least+r.IntN(most-least+1))
	for i := range word {
		word[i] = 'a' + byte(r.IntN(26))
	}
	return string(word)
}

// uuid returns one of version 4.
func uuid(r *rand.Rand) string {
	a, b := r.Uint64(), r.Uint64()
	return fmt.Sprintf("%08x-%04x-4%03x-%04x-%012x", a>>32, a>>16&0xffff, a&0xfff, 0x8000|b>>50, b&(1<<48-1))
}

// urlDrawer imitates a crawl, in which a few hosts and folders have most of the pages.
func urlDrawer(r *rand.Rand) func() string {
	const names = 10_000 // enough that most hosts have few pages
	vocabulary := generate(names, func() string { return letters(3, 10, r) })
	zipf := rand.NewZipf(r, 1.1, 4, names-1)
	name := func() string { return vocabulary[zipf.Uint64()] }
	return func() string {
		return fmt.Sprintf("https://www.%s.example/%s/%s?id=%d", name(), name(), name(), r.IntN(1e6))
	}
}

func objectKey(r *rand.Rand) string {
	const format = "warehouse/production/analytics/events/schema-version=3/source=mobile-application/region=%d/" +
		"retention=thirteen-months/year=2024/month=%02d/compacted/part-%08x.parquet"
	return fmt.Sprintf(format, r.IntN(4), 1+r.IntN(12), r.Uint32())
}
