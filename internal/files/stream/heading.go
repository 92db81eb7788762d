package stream

import "fmt"

// A Header says whether the first row of a text names its columns.
type Header int

// The choices.
const (
	GuessHeader Header = iota
	WithHeader
	NoHeader
)

// MaxTitles is the most lines that are taken to stand above the data.
const MaxTitles = 100

// TitlesNote says what was done with the titles of an input, which stand above something.
func TitlesNote(deed string, titles []Place, above string) string {
	first, last := titles[0], titles[len(titles)-1]
	if len(titles) == 1 {
		return fmt.Sprintf("%s: %s line %d, %s, as a title", first.Name, deed, first.Line, Quote(first.Text))
	}
	return fmt.Sprintf("%s: %s %d lines above %s, from %s to %s", first.Name, deed, len(titles), above, Quote(first.Text), Quote(last.Text))
}
