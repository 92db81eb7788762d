package main

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/lanesort/lanesort/comm"
)

// allgatherJSON returns every rank's value. Unlike comm.Allgather, it takes values
// that hold strings and pointers.
func allgatherJSON[T seat | tuning | oldProfiles | []string](c *comm.Comm, own T) ([]T, error) {
	data, err := json.Marshal(own)
	if err != nil {
		return nil, err
	}
	data, lengths, err := comm.Allgatherv(c, data, nil)
	if err != nil {
		return nil, err
	}
	all := make([]T, c.Size())
	for rank, length := range lengths {
		if err := json.Unmarshal(data[:length], &all[rank]); err != nil {
			return nil, err
		}
		data = data[length:]
	}
	return all, nil
}

const (
	arrivalTag = 0
	// longestNap wakes a rank too seldom to disturb a timing, and delays the job little.
	longestNap = 100 * time.Millisecond
)

// sleepUntilArrived is a collective that returns once the given ranks have called it.
// A barrier would spin, and take cores and caches from a rank that is timing.
func sleepUntilArrived(c *comm.Comm, awaited []int) error {
	var requests []comm.Request
	for _, rank := range awaited {
		requests = append(requests, comm.Irecv[byte](c, rank, arrivalTag, nil))
	}
	if slices.Contains(awaited, c.Rank()) {
		for rank := range c.Size() {
			requests = append(requests, comm.Isend[byte](c, rank, arrivalTag, nil))
		}
	}
	nap := time.Millisecond
	for _, request := range requests {
		for !request.Test() {
			time.Sleep(nap)
			nap = min(2*nap, longestNap)
		}
	}
	return comm.WaitAll(requests...)
}
