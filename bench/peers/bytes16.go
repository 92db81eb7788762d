//go:build peers

package main

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/lanesort/lanesort/bench/internal/harness"
	"github.com/lanesort/lanesort/internal/measure/race"
	"github.com/lanesort/lanesort/orderby"
)

func compareBytes16(a, b [16]byte) int { return bytes.Compare(a[:], b[:]) }

// bytes16Contest has every contestant move the keys. Vqsort gets them as numbers of the same order.
func bytes16Contest(r *rand.Rand) (harness.Contest, error) {
	const n = 1_000_000
	b, numbers := newItems(n, 1, compareBytes16), make([]uint128, n)
	deal := func() {
		for i := range b.dealt {
			binary.BigEndian.PutUint64(b.dealt[i][:8], r.Uint64())
			binary.BigEndian.PutUint64(b.dealt[i][8:], r.Uint64())
		}
	}
	ours := b.ours(func(keys [][16]byte) { orderby.Sort(keys, []orderby.Column{orderby.Bytes16(keys)}) })
	std := b.peer(stdFuncName, func(keys [][16]byte) { slices.SortFunc(keys, compareBytes16) })
	vqsort := race.Contestant{Name: "vqsort", Run: func() (time.Duration, error) {
		for i, key := range b.dealt {
			numbers[i] = uint128{high: binary.BigEndian.Uint64(key[:8]), low: binary.BigEndian.Uint64(key[8:])}
		}
		return timeVqsort128(numbers), nil
	}}
	return b.contest(deal, ours, std, vqsort), nil
}
