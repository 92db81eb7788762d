package presorted

import (
	"cmp"
	"slices"
	"sort"

	"github.com/lanesort/lanesort/internal/machine/scratch"
)

// straysPerBreak allow for rows that are out of place side by side.
const straysPerBreak = 4

// mend puts rows in order that are so but for some breaks. It gives up if those part long
// runs that overlap, which would make nearly all rows strays.
func mend(order []int, rows Rows, breaks int) bool {
	var few [straysPerBreak * spareBreaks]int
	strays := few[:0]
	if breaks > spareBreaks {
		f := scratch.OpenFrame()
		defer f.Close()
		strays = scratch.Numbers[int](f, straysPerBreak*breaks)[:0]
	}
	strays, ok := takeStrays(order, strays, rows)
	if !ok {
		return false
	}
	slices.SortFunc(strays, func(a, b int) int { return compareStably(rows, a, b) })
	kept := len(order) - len(strays)
	for i, stray := range slices.Backward(strays) {
		place := sort.Search(kept, func(j int) bool { return precedes(rows, stray, order[j]) })
		copy(order[place+i+1:], order[place:kept])
		order[place+i], kept = stray, place
	}
	return true
}

func compareStably(rows Rows, a, b int) int { return cmp.Or(rows.Compare(a, b), a-b) }

func precedes(rows Rows, a, b int) bool { return compareStably(rows, a, b) < 0 }

// takeStrays moves rows that are in order to the front, and appends the others if they fit.
func takeStrays(order, strays []int, rows Rows) (_ []int, ok bool) {
	kept, followsLastKept := 0, true // whether the next row's sign compares it with that one
	for next := 0; next < len(order); next++ {
		if !followsLastKept {
			if order[next] = max(order[next], ^order[next]); kept > 0 && precedes(rows, order[next], order[kept-1]) {
				order[next] = ^order[next]
			}
		}
		inOrder := order[next : next+countUnmarked(order[next:])]
		if kept < next {
			copy(order[kept:], inOrder)
		}
		if kept, next = kept+len(inOrder), next+len(inOrder); next == len(order) {
			break
		}
		if len(strays)+2 > cap(strays) {
			return nil, false
		}
		row := ^order[next]
		// One of the two is a stray. Taking both is safe, where it is not plain which.
		switch last := order[kept-1]; {
		case kept == 1 || precedes(rows, order[kept-2], row):
			strays, order[kept-1], followsLastKept = append(strays, last), row, true
		case next+1 == len(order) || precedes(rows, last, max(order[next+1], ^order[next+1])):
			strays, followsLastKept = append(strays, row), false
		default:
			strays, kept, followsLastKept = append(strays, last, row), kept-1, false
		}
	}
	return strays, true
}

func countUnmarked(order []int) int {
	n := 0
	for ; n+4 <= len(order); n += 4 {
		if four := order[n : n+4]; four[0]|four[1]|four[2]|four[3] < 0 {
			break
		}
	}
	for n < len(order) && order[n] >= 0 {
		n++
	}
	return n
}
