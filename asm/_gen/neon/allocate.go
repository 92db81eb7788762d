package main

import (
	"fmt"
	"slices"
)

// A bank is the registers of one kind that a routine may use.
type bank struct {
	size     int
	reserved []int
}

var (
	// R18 is the platform's, R27 the assembler's and R28 the goroutine. R29 and R30 hold the
	// frame and the return address.
	generalBank = bank{size: 27, reserved: []int{18}}
	vectorBank  = bank{size: 32}
)

// A register is a run of registers, to which allocate gives numbers.
type register struct {
	bank        *bank
	count       int
	first, last int // the instructions between which it is live
	number      int
}

// allocate gives each register the lowest number that is free for all its life.
func allocate(code []instruction) error {
	var live []*register
	for _, r := range findLives(code) {
		// An instruction may write to a register that it reads for the last time.
		live = slices.DeleteFunc(live, func(other *register) bool { return other.last <= r.first && other.first < r.first })
		for slices.ContainsFunc(live, r.overlaps) || slices.Contains(r.bank.reserved, r.number) {
			r.number++
		}
		if r.number+r.count > r.bank.size {
			return fmt.Errorf("no register is left for instruction %d, %s", r.first, code[r.first].mnemonic)
		}
		live = append(live, r)
	}
	return nil
}

func (r *register) overlaps(other *register) bool {
	return r.bank == other.bank && r.number < other.number+other.count && other.number < r.number+r.count
}

// findLives returns the registers in the order of their first use. One that is live at the
// head of a loop lives until its end. So whatever a loop carries must be set before it.
func findLives(code []instruction) (all []*register) {
	seen, labels := map[*register]bool{}, map[label]int{}
	for i, in := range code {
		for _, o := range in.operands {
			for _, r := range o.registers() {
				if !seen[r] {
					seen[r], r.first = true, i
					all = append(all, r)
				}
				r.last = i
			}
		}
		if in.label != "" {
			labels[in.label] = i
		}
	}
	for i, in := range code {
		head, isBranch := labels[in.target]
		for _, r := range all {
			if isBranch && r.first < head && head < r.last {
				r.last = max(r.last, i)
			}
		}
	}
	return all
}
