package merge

import (
	"math/bits"
	"sort"

	"github.com/lanesort/lanesort/internal/machine/raw"
)

// MarkBits is the number of marks in a word.
const MarkBits = 64

// Marks describes the stable merge of two ascending runs, and moves nothing: it sets bit i of
// marks if the i-th key is from b. It writes a word for every MarkBits keys or part of that.
func Marks(marks, a, b []uint64) {
	// Each step waits for the one before, so four parts of the merge advance at once.
	var parts [4]heads
	each := len(marks) / len(parts)
	for i := range parts {
		parts[i] = headsAt(a, b, i*each*MarkBits)
	}
	for word := range each {
		for i, marked := range markFour(&parts) {
			marks[i*each+word] = marked
		}
	}
	for word := len(parts) * each; word < len(marks); word++ {
		marks[word] = parts[len(parts)-1].mark()
	}
}

// heads are what is left of both runs at some point of their merge.
type heads struct{ a, b []uint64 }

// headsAt returns what is left after the first n keys of a merge.
func headsAt(a, b []uint64, n int) heads {
	least := max(n-len(b), 0)
	fromA := least + sort.Search(min(n, len(a))-least, func(i int) bool { return b[n-least-i-1] < a[least+i] })
	return heads{a[fromA:], b[n-fromA:]}
}

// mark takes up to MarkBits keys, and returns their marks.
func (h *heads) mark() (marks uint64) {
	i, j := 0, 0
	for i+j < MarkBits && i < len(h.a) && j < len(h.b) {
		takesB := raw.OneIf[int](h.b[j] < h.a[i])
		marks |= uint64(takesB) << (i + j)
		i, j = i+1-takesB, j+takesB
	}
	// If there is room left, one of the runs has ended.
	i += min(MarkBits-i-j, len(h.a)-i)
	rest := min(MarkBits-i-j, len(h.b)-j)
	marks |= (1<<rest - 1) << (i + j)
	h.a, h.b = h.a[i:], h.b[j+rest:]
	return marks
}

// markFour is mark on each of four parts.
func markFour(parts *[4]heads) (marks [4]uint64) {
	var a, b [4]*[MarkBits]uint64
	for i, h := range parts {
		if min(len(h.a), len(h.b)) < MarkBits {
			return [4]uint64{parts[0].mark(), parts[1].mark(), parts[2].mark(), parts[3].mark()}
		}
		a[i], b[i] = (*[MarkBits]uint64)(h.a), (*[MarkBits]uint64)(h.b)
	}
	var j0, j1, j2, j3 uint
	var m0, m1, m2, m3 uint64
	for taken := range uint(MarkBits) {
		j0, m0 = markNext(a[0], b[0], taken, j0, m0)
		j1, m1 = markNext(a[1], b[1], taken, j1, m1)
		j2, m2 = markNext(a[2], b[2], taken, j2, m2)
		j3, m3 = markNext(a[3], b[3], taken, j3, m3)
	}
	for i, fromB := range [4]uint{j0, j1, j2, j3} {
		parts[i] = heads{parts[i].a[MarkBits-fromB:], parts[i].b[fromB:]}
	}
	return [4]uint64{bits.Reverse64(m0), bits.Reverse64(m1), bits.Reverse64(m2), bits.Reverse64(m3)}
}

// markNext takes one more key, after some of which j were from b. It appends its mark as the lowest bit.
func markNext(a, b *[MarkBits]uint64, taken, j uint, marks uint64) (uint, uint64) {
	takesB := raw.OneIf[uint](b[j%MarkBits] < a[(taken-j)%MarkBits])
	return j + takesB, 2*marks + uint64(takesB)
}
