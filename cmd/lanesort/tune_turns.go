package main

import "slices"

// A seat is where a rank runs.
type seat struct {
	Host string
	Kind string // the file name of the profile for its CPU and instruction set
}

// kindsOf returns the kinds of some seats, sorted and without repeats.
func kindsOf(seats []seat) []string {
	var kinds []string
	for _, s := range seats {
		kinds = append(kinds, s.Kind)
	}
	slices.Sort(kinds)
	return slices.Compact(kinds)
}

// turnsOf picks one rank for each kind, and returns the ranks that tune in each
// turn. Two on one host would disturb each other, so they never share a turn.
func turnsOf(seats []seat) [][]int {
	var turns [][]int
	turnsTaken := map[string]int{} // by host
	for _, kind := range kindsOf(seats) {
		tuner := slices.IndexFunc(seats, func(s seat) bool { return s.Kind == kind })
		for rank, s := range seats {
			if s.Kind == kind && turnsTaken[s.Host] < turnsTaken[seats[tuner].Host] {
				tuner = rank
			}
		}
		turn := turnsTaken[seats[tuner].Host]
		turnsTaken[seats[tuner].Host]++
		if turn == len(turns) {
			turns = append(turns, nil)
		}
		turns[turn] = append(turns[turn], tuner)
	}
	return turns
}
