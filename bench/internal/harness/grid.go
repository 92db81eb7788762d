package harness

import "fmt"

// The payloads and scalings of a case.
const (
	NoPayload    = "none"
	IndexPayload = "index"

	Strong = "strong"
	Weak   = "weak"
)

// A Case is one place in the grid of what can be measured.
type Case struct {
	Name         string // only a contest with peers has one
	Algorithm    string // empty where several contestants share the case
	Type         string
	Distribution string
	Payload      string
	Scaling      string
	Size         int64
	Ranks        int
}

// Cross returns a case like base for each combination, the last list varying fastest.
func Cross(base Case, types, distributions, payloads []string, sizes []int64) (cases []Case) {
	for _, base.Type = range types {
		for _, base.Distribution = range distributions {
			for _, base.Payload = range payloads {
				for _, base.Size = range sizes {
					cases = append(cases, base)
				}
			}
		}
	}
	return cases
}

// Keys returns the number of keys on all ranks.
func (c Case) Keys() int64 {
	if c.Scaling == Weak {
		return c.Size * int64(c.Ranks)
	}
	return c.Size
}

// Share returns a rank's part of the keys.
func (c Case) Share(rank int) (first, length int64) {
	i, each, extra := int64(rank), c.Keys()/int64(c.Ranks), c.Keys()%int64(c.Ranks)
	if i < extra {
		return i * (each + 1), each + 1
	}
	return i*each + extra, each
}

// Carries reports whether the keys have a payload.
func (c Case) Carries() bool { return c.Payload == IndexPayload }

func (c Case) String() string {
	keys := fmt.Sprintf("%d %s keys (%s, payload %s)", c.Keys(), c.Type, c.Distribution, c.Payload)
	if c.Algorithm == "" {
		return keys
	}
	return fmt.Sprintf("%s of %s on %s", c.Algorithm, keys, Count(c.Ranks, "rank"))
}

// Count returns a number and its noun, as in "1 rank" and "2 ranks".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
