package decimal

import (
	"bytes"
	"slices"
	"strings"
)

// IsNaN reports whether text is a NaN as some C library prints it, such as -nan(ind).
func IsNaN(text []byte) bool {
	_, text = CutSign(text)
	if len(text) < 3 || !bytes.EqualFold(text[:3], []byte("nan")) {
		return false
	}
	return len(text) == 3 || text[3] == '(' && text[len(text)-1] == ')'
}

// missingWords are what pandas, R, SAS, databases and people write for no value.
var missingWords = strings.Fields(`na n/a n.a. #n/a #na <na> null (null) none nil nat \n ? - -- . – —`)

// IsMissing reports whether text stands for no value where a number is expected.
func IsMissing(text []byte) bool {
	if len(text) == 0 {
		return true
	}
	if last := text[len(text)-1]; text[0] == '#' && (last == '!' || last == '?') {
		return !bytes.ContainsAny(text, " abcdefghijklmnopqrstuvwxyz") // a spreadsheet's error, such as #DIV/0!
	}
	return slices.ContainsFunc(missingWords, func(word string) bool {
		return len(word) == len(text) && strings.EqualFold(word, string(text))
	})
}

// Missing says what becomes of missing values. The zero Missing is the default of the
// format.
type Missing string

// The choices, by their names on the command line.
const (
	AsNaN Missing = "nan"
	Skip  Missing = "skip"
)
