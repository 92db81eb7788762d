// Package jsonfield checks a JSON value against RFC 8259 and finds one field of it, in a
// single pass. A library's two passes would be half the time of a sort.
package jsonfield

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"math/bits"
	"strconv"
	"strings"

	"github.com/lanesort/lanesort/internal/files/decimal"
)

// Find returns a field as it is written, or nil if there is none, and whether the text is
// JSON. A dot in the path leads into an object or an array, or is part of a member's name,
// as many loggers write it. Of fields with one path, it returns the last.
func Find(text []byte, path string) (field []byte, isJSON bool) {
	s := scanner{text: text}
	end := s.value(s.skipSpace(0), path, 0)
	return s.found, end != invalid && s.skipSpace(end) == len(text)
}

// Text returns what a string says, nothing for null, and any other field as it is.
func Text(field []byte) []byte {
	switch {
	case len(field) == 0 || field[0] == 'n':
		return nil
	case field[0] != '"':
		return field
	case bytes.IndexByte(field, '\\') < 0:
		return field[1 : len(field)-1]
	}
	var text string
	_ = json.Unmarshal(field, &text) // Find has checked it
	return []byte(text)
}

// A scanner's methods take the position of some part of the text, and return where that
// ends, or invalid.
type scanner struct {
	text, found []byte
	hasEscape   bool // whether any string so far has one
}

const (
	invalid  = -1
	maxDepth = 10_000 // as in package json; it bounds the stack
)

// peek returns 0, which JSON never has, at the end.
func (s *scanner) peek(at int) byte {
	if at < len(s.text) {
		return s.text[at]
	}
	return 0
}

func (s *scanner) skipSpace(at int) int {
	for b := s.peek(at); b <= ' ' && (b == ' ' || b == '\n' || b == '\r' || b == '\t'); b = s.peek(at) {
		at++
	}
	return at
}

// value looks for a path inside the value, unless that is empty.
func (s *scanner) value(at int, path string, depth int) int {
	switch s.peek(at) {
	case '"':
		return s.string(at)
	case '{':
		return s.members(at, '}', path, depth+1)
	case '[':
		return s.members(at, ']', path, depth+1)
	case 't', 'f', 'n':
		for _, word := range []string{"true", "false", "null"} {
			if bytes.HasPrefix(s.text[at:], []byte(word)) {
				return at + len(word)
			}
		}
	}
	return s.number(at)
}

// members reads an object or an array, whose members are named by their indexes.
func (s *scanner) members(at int, closer byte, path string, depth int) int {
	if at = s.skipSpace(at + 1); depth > maxDepth {
		return invalid
	} else if s.peek(at) == closer {
		return at + 1
	}
	for index := 0; ; index++ {
		var name []byte
		if closer == '}' {
			end := s.string(at)
			if end == invalid {
				return invalid
			}
			if name = s.text[at+1 : end-1]; s.hasEscape && path != "" {
				name = Text(s.text[at:end])
			}
			if at = s.skipSpace(end); s.peek(at) != ':' {
				return invalid
			}
			at = s.skipSpace(at + 1)
		} else if path != "" {
			name = strconv.AppendInt(nil, int64(index), 10)
		}
		inner, isField := follow(path, name)
		end := s.value(at, inner, depth)
		if end == invalid {
			return invalid
		} else if isField {
			s.found = s.text[at:end]
		}
		switch at = s.skipSpace(end); s.peek(at) {
		case ',':
			at = s.skipSpace(at + 1)
		case closer:
			return at + 1
		default:
			return invalid
		}
	}
}

// follow returns what is left of a path inside a member, and whether the path ends at that.
func follow(path string, name []byte) (inner string, isField bool) {
	switch n := len(name); {
	case n < len(path) && path[n] == '.' && path[:n] == string(name):
		return path[n+1:], false
	default:
		return "", path != "" && path == string(name)
	}
}

func (s *scanner) string(at int) int {
	if s.peek(at) != '"' {
		return invalid
	}
	for at++; ; at++ {
		for ; at+8 <= len(s.text); at += 8 {
			if stops := stopsIn(binary.LittleEndian.Uint64(s.text[at:])); stops != 0 {
				at += bits.TrailingZeros64(stops) / 8
				break
			}
		}
		switch b := s.peek(at); {
		case b == '"':
			return at + 1
		case b < ' ', b == '\\' && !isEscape(s.text[at+1:]):
			return invalid
		case b == '\\':
			at, s.hasEscape = at+1, true
		}
	}
}

// stopsIn marks the first of eight bytes that is a quote, a backslash or a control
// character. A byte that is less than what is taken from it borrows, and so sets its top bit.
func stopsIn(word uint64) uint64 {
	const each = 0x0101010101010101
	quotes, backslashes, controls := (word^'"'*each)-each, (word^'\\'*each)-each, word-' '*each
	return (quotes | backslashes | controls) &^ word & (0x80 * each)
}

// isEscape reports whether text may follow a backslash.
func isEscape(text []byte) bool {
	if len(text) >= len("u00e9") && text[0] == 'u' {
		return len(bytes.TrimLeft(text[1:len("u00e9")], "0123456789abcdefABCDEF")) == 0
	}
	return len(text) > 0 && strings.IndexByte(`"\/bfnrt`, text[0]) >= 0
}

func (s *scanner) number(at int) int {
	digits := func() bool {
		run, _ := decimal.CutDigits(s.text[at:])
		at += len(run)
		return len(run) > 0
	}
	accept := func(one, other byte) bool {
		isThere := s.peek(at) == one || s.peek(at) == other
		if isThere {
			at++
		}
		return isThere
	}
	accept('-', '-')
	if !accept('0', '0') && !digits() || accept('.', '.') && !digits() {
		return invalid
	}
	if accept('e', 'E') {
		if accept('+', '-'); !digits() {
			return invalid
		}
	}
	return at
}
