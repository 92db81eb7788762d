package sortkernels

import "github.com/lanesort/lanesort/internal/sorting/order"

// A driver is the way into the algorithms for words of one size. Go compiles
// generic code anew in each package that calls it, which for all of these would
// take seconds. Behind function values they are compiled only here.
type driver[W order.Word] struct {
	sort      func(p *plan, keys []W, code order.Code[W])
	carry     func(p *plan, keys []W, code order.Code[W], positions []int, payloads [2]mover)
	selectKey func(p *plan, keys []W, k int, code order.Code[W])
	partition func(keys []W, pivot W, code order.Code[W]) int
	merge     func(dst, a, b []W, code order.Code[W])
}

// drivers holds a *driver for each word size.
var drivers = [...]any{
	newDriver(sortNarrow[uint8]), newDriver(sortNarrow[uint16]),
	newDriver(sortByPlan[uint32]), newDriver(sortByPlan[uint64]),
}

func newDriver[W order.Word](sort func(*plan, []W, order.Code[W])) *driver[W] {
	return &driver[W]{sort, carryWords[W], selectKey[W], partitionKeys[W], mergeByPlan[W]}
}

func driverOf[W order.Word]() *driver[W] { return drivers[sizeIndex[W]()].(*driver[W]) }
