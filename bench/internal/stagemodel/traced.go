package main

import (
	"encoding/json"
	"io"
	"runtime"
)

// mark shows in a trace where a call starts and ends.
//
//go:noinline
func mark() {}

// sides returns the calls of a case, in the order in which they are traced and timed.
func (c stageCase) sides() []func() {
	if c.HasTwin {
		return []func(){c.assembly, c.twin}
	}
	return []func(){c.assembly}
}

// runTraced makes the calls between marks, and writes the cases' headings in JSON.
func runTraced(w io.Writer, cases []stageCase) error {
	runtime.LockOSThread() // a trace follows one thread
	var headings []heading
	for _, c := range cases {
		headings = append(headings, c.heading)
		for _, call := range c.sides() {
			mark()
			call()
			mark()
		}
	}
	return json.NewEncoder(w).Encode(headings)
}
