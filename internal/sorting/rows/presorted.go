package rows

import (
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/presorted"
)

// tryPresorted sorts keys that are nearly in order, or nearly in reverse order.
func (s *sorter[W]) tryPresorted() bool {
	if !presorted.MayOrderNumbers(s.keys, &s.ties) {
		return false
	}
	order := s.table.positions
	if s.table.movesKeys() {
		f := scratch.OpenFrame() // of its own, so that another method can reuse its memory
		defer f.Close()
		order = scratch.Numbers[int](f, len(s.keys))
	}
	switch presorted.OrderNumbers(order, s.keys, &s.ties) {
	case presorted.Unordered:
		return false
	case presorted.InOrder:
		s.table.positions.number()
	case presorted.Ordered:
		movers := s.table.movers
		if s.table.spendsKeys {
			movers = s.table.payloads
		}
		for _, m := range movers {
			m.permute(order)
		}
	}
	return true
}
