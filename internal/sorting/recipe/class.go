package recipe

import "fmt"

// A Class is the sorts that share their tuning.
type Class struct {
	KeyBits int
	Payload bool
}

// Classes lists every Class.
var Classes = [...]Class{
	{8, false}, {8, true}, {16, false}, {16, true}, {32, false}, {32, true}, {64, false}, {64, true},
}

func (c Class) String() string {
	if c.Payload {
		return fmt.Sprintf("%d-bit keys with a payload", c.KeyBits)
	}
	return fmt.Sprintf("%d-bit keys", c.KeyBits)
}

// WordBytes returns the size of the words that the class's stages work on.
// Bytes are widened, and narrow keys with a payload are packed beside their positions.
func (c Class) WordBytes() int {
	if c.Payload {
		return max(c.KeyBits/8, 4)
	}
	return max(c.KeyBits/8, 2)
}
