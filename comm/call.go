package comm

import (
	"bytes"
	"cmp"
	"fmt"
	"hash/fnv"
	"strings"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/ranks/inner"
)

func init() {
	inner.Export(inner.Methods[*Comm]{Private: (*Comm).private, Open: (*Comm).open})
}

// A call is what must be the same on all ranks in a collective.
type call struct {
	Name              callName
	Root, Count, Elem int
	Op                Op

	// Other packages state their arguments as facts, which travel only if they differ.
	FactsLen  int
	FactsHash uint64
}

// A callName has room for "package.Type.Method".
type callName [32]byte

func named(name string) (n callName) {
	copy(n[:], name)
	return n
}

func (n callName) String() string { return string(bytes.TrimRight(n[:], "\x00")) }

// difference says how a differs from b, the call of rank 0, other than in its facts.
func (a call) difference(b call) error {
	switch {
	case a.Name != b.Name:
		return fmt.Errorf("comm: %v called while rank 0 calls %v", a.Name, b.Name)
	case a.Root != b.Root:
		return fmt.Errorf("comm: %v: the root is %d, but %d on rank 0", a.Name, a.Root, b.Root)
	case a.Elem != b.Elem:
		return fmt.Errorf("comm: %v: elements have %d bytes, but %d on rank 0", a.Name, a.Elem, b.Elem)
	case a.Count != b.Count:
		return fmt.Errorf("comm: %v: the length is %d, but %d on rank 0", a.Name, a.Count, b.Count)
	case a.Op != b.Op:
		return fmt.Errorf("comm: %v: the operation is %v, but %v on rank 0", a.Name, a.Op, b.Op)
	default:
		return nil
	}
}

// beginOn is begin for a collective on elements of type T.
func beginOn[T any](c *Comm, this call, problems ...error) error {
	this.Elem = raw.Size[T]()
	return c.begin(this, checkType[T](), cmp.Or(problems...))
}

// begin opens one of this package's collectives, given what the caller found wrong
// with its own arguments. It returns nil if the collective can go ahead.
func (c *Comm) begin(this call, problems ...error) error {
	err := cmp.Or(problems...)
	if err != nil {
		err = fmt.Errorf("comm: %v: %w", this.Name, err)
	}
	if c.lane != userLane {
		return err
	}
	return c.agree(this, nil, err)
}

// open is begin for the collectives of other packages. All start with the same
// round, so any two that meet find out.
func (c *Comm) open(this inner.Call, problem error) error {
	var facts []byte
	for _, fact := range this.Facts {
		facts = append(append(facts, fact.Own...), '\t')
		facts = append(append(facts, fact.First...), '\n')
	}
	hash := fnv.New64a()
	hash.Write(facts)
	return c.agree(call{Name: named(this.Name), FactsLen: len(facts), FactsHash: hash.Sum64()}, facts, problem)
}

// factsDifference says how a rank's facts, as open writes them, differ from those of rank 0.
func factsDifference(name callName, own, first string) error {
	pkg, _, _ := strings.Cut(name.String(), ".")
	ownFacts, firstFacts := strings.Split(own, "\n"), strings.Split(first, "\n")
	i := 0
	for i+1 < min(len(ownFacts), len(firstFacts)) && ownFacts[i] == firstFacts[i] {
		i++
	}
	own, _, _ = strings.Cut(ownFacts[i], "\t")
	_, first, _ = strings.Cut(firstFacts[i], "\t")
	return fmt.Errorf("%s: %s, but %s", pkg, own, first)
}
