package wire

import (
	"bytes"
	"fmt"
	"hash/fnv"
	"strings"
)

// A Call is what must be the same on all ranks in a collective.
type Call struct {
	Name                      string // such as "Bcast" or "hypercube.Sort"
	Root, Count, ElementBytes int
	Facts                     []Fact
}

// A Fact is one thing about a call, in the words of an error. If it differs from
// that of rank 0, the error is Own of this rank, "but", and First of rank 0.
type Fact struct{ Own, First string }

// A signature is a call as it travels. The facts follow only if they differ.
type signature struct {
	Name                      callName
	Root, Count, ElementBytes int
	FactsLen                  int
	FactsHash                 uint64
}

// A callName has room for "package.Type.Method".
type callName [32]byte

func (n callName) String() string { return string(bytes.TrimRight(n[:], "\x00")) }

func signatureOf(call Call, facts []byte) signature {
	hash := fnv.New64a()
	hash.Write(facts)
	s := signature{Root: call.Root, Count: call.Count, ElementBytes: call.ElementBytes, FactsLen: len(facts), FactsHash: hash.Sum64()}
	copy(s.Name[:], call.Name)
	return s
}

// difference says how s differs from the call of rank 0, other than in its facts.
func (s signature) difference(first signature) error {
	switch {
	case s.Name != first.Name:
		return fmt.Errorf("comm: %v called while rank 0 calls %v", s.Name, first.Name)
	case s.Root != first.Root:
		return fmt.Errorf("comm: %v: the root is %d, but %d on rank 0", s.Name, s.Root, first.Root)
	case s.ElementBytes != first.ElementBytes:
		return fmt.Errorf("comm: %v: elements have %d bytes, but %d on rank 0", s.Name, s.ElementBytes, first.ElementBytes)
	case s.Count != first.Count:
		return fmt.Errorf("comm: %v: the length is %d, but %d on rank 0", s.Name, s.Count, first.Count)
	default:
		return nil
	}
}

// encodeFacts gives each fact a line, with a tab between its two forms.
func encodeFacts(facts []Fact) []byte {
	size := 0
	for _, fact := range facts {
		size += len(fact.Own) + len(fact.First) + len("\t\n")
	}
	text := make([]byte, 0, size)
	for _, fact := range facts {
		text = append(append(text, fact.Own...), '\t')
		text = append(append(text, fact.First...), '\n')
	}
	return text
}

// factsDifference says how a rank's encoded facts differ from those of rank 0.
func factsDifference(name callName, own, first string) error {
	prefix, _, hasPackage := strings.Cut(name.String(), ".")
	if !hasPackage {
		prefix = "comm: " + prefix
	}
	ownFacts, firstFacts := strings.Split(own, "\n"), strings.Split(first, "\n")
	i := 0
	for i+1 < min(len(ownFacts), len(firstFacts)) && ownFacts[i] == firstFacts[i] {
		i++
	}
	own, _, _ = strings.Cut(ownFacts[i], "\t")
	_, first, _ = strings.Cut(firstFacts[i], "\t")
	return fmt.Errorf("%s: %s, but %s", prefix, own, first)
}
