package stream

import (
	"bufio"
	"errors"
	"io"
)

// A Part is some whole lines of a file, as one of several readers found them. Its
// reader cannot know whether they start inside a quoted cell, so it tries both ways.
type Part struct {
	Whole Identity
	start int64
	lines int64

	endsInside struct{ fromOutside, fromInside bool }
	firstRow   position // if it starts inside, with lines counted from its start; zero if no row starts in it
}

// An Identity is the same for all readers of one file.
type Identity struct{ Size, Heading int64 }

type position struct{ offset, line int64 }

// measureMemory makes chunks that stay in cache while they are scanned three times.
const measureMemory = 2 << 20

// Measure implements [Source].
func (t *Cutter) Measure(part, parts int) (Part, error) {
	from, err := t.lineStart(part, parts)
	if err != nil {
		return Part{}, t.in.Explain(err)
	}
	to, err := t.lineStart(part+1, parts)
	if err != nil {
		return Part{}, t.in.Explain(err)
	}
	p := Part{Whole: Identity{t.in.Size, t.offset}, start: from}
	ends := &p.endsInside
	ends.fromInside = true

	t.in.Narrow(from, to)
	lines := NewCutter(t.in, 0, t.MaxRow)
	lines.EOL = t.EOL
	for c := new(Chunk); ; from += int64(len(c.Data)) {
		// The reader that parses a long line knows its number, and reports it.
		if err := lines.Cut(c, measureMemory); errors.Is(err, io.EOF) || errors.Is(err, ErrLongRow) {
			return p, nil
		} else if err != nil {
			return Part{}, err
		}
		if p.firstRow.offset == 0 {
			if end := t.firstRowEnd(c.Data, true); end > 0 {
				p.firstRow = position{from + int64(end), p.lines + int64(t.CountLines(c.Data[:end]))}
			}
		}
		ends.fromOutside = t.LastRowEnd(c.Data, ends.fromOutside) < len(c.Data)
		ends.fromInside = t.LastRowEnd(c.Data, ends.fromInside) < len(c.Data)
		p.lines += int64(c.Lines)
	}
}

// lineStart returns the offset of the first line of a part.
func (t *Cutter) lineStart(part, parts int) (int64, error) {
	if part == parts {
		return t.in.Size, nil
	}
	shared := max(t.in.Size-t.offset-int64(t.Tail)-1, 0) // the last part has the Tail too
	at := t.offset + shared/int64(parts)*int64(part)
	rest := bufio.NewReader(io.NewSectionReader(t.in, at, t.in.Size-at))
	for at > t.offset {
		text, err := rest.ReadSlice(t.EOL)
		at += int64(len(text))
		if err == nil || errors.Is(err, io.EOF) {
			break
		} else if !errors.Is(err, bufio.ErrBufferFull) {
			return 0, err
		}
	}
	return at, nil
}

// Keep implements [Source].
func (t *Cutter) Keep(parts []Part, part int) {
	starts := make([]position, len(parts)+1)
	line, inside := t.next.Line, false
	for i, p := range parts {
		starts[i] = position{p.start, line}
		if inside {
			starts[i] = position{p.firstRow.offset, line + p.firstRow.line}
			inside = p.endsInside.fromInside
		} else {
			inside = p.endsInside.fromOutside
		}
		line += p.lines
	}
	// A part that lies within one row is empty.
	starts[len(parts)] = position{t.in.Size, line}
	for i := len(parts) - 1; i > 0; i-- {
		if starts[i].offset == 0 && parts[i].start > 0 {
			starts[i] = starts[i+1]
		}
	}
	t.in.Narrow(starts[part].offset, starts[part+1].offset)
	t.hasSequel = starts[part+1].offset < t.in.Size
	t.next.Line, t.pending, t.ended = starts[part].line, nil, false
}
