package stream

// A Chunk is some whole rows of an input.
type Chunk struct {
	Data   []byte
	Origin      // of its first line, or of the first row of an array
	Lines  int  // the number of line ends in it, if it is text
	IsLast bool // whether it ends a text
}

// A Source is an input whose heading has been read.
type Source interface {
	// Cut fills c with the next rows: about as many as can be sorted in the given bytes
	// of memory, and at least one. After the last it returns io.EOF.
	Cut(c *Chunk, memory int) error
	// Left returns the rows that remain and the bytes of each, or zeros if only reading
	// them would tell.
	Left() (rows int64, rowBytes int)
	// Held returns the memory of the rows that have been read, and not yet cut.
	Held() int

	// Measure surveys one of some nearly equal parts of a Plain input, before any Cut.
	Measure(part, parts int) (Part, error)
	// Keep narrows the source to the rows that start in one of the parts.
	Keep(parts []Part, part int)
}
