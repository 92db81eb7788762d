// Package gobs passes values between ranks in gob encoding, so that they may hold strings
// and slices. Its functions are collective.
package gobs

import (
	"bytes"
	"encoding/gob"

	"github.com/lanesort/lanesort/comm"
)

// FromAll returns every rank's value.
func FromAll[T any](c *comm.Comm, own T) ([]T, error) {
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(own); err != nil {
		return nil, err
	}
	all, lengths, err := comm.Allgatherv(c, encoded.Bytes(), nil)
	values := make([]T, len(lengths))
	for rank := 0; rank < len(lengths) && err == nil; rank++ {
		err = gob.NewDecoder(bytes.NewReader(all[:lengths[rank]])).Decode(&values[rank])
		all = all[lengths[rank]:]
	}
	return values, err
}

// FromRoot returns the value of rank 0.
func FromRoot[T any](c *comm.Comm, own T) (value T, err error) {
	var encoded bytes.Buffer
	if c.Rank() == 0 {
		if err := gob.NewEncoder(&encoded).Encode(own); err != nil {
			return value, err
		}
	}
	data, _, err := comm.Allgatherv(c, encoded.Bytes(), nil)
	if err != nil {
		return value, err
	}
	err = gob.NewDecoder(bytes.NewReader(data)).Decode(&value)
	return value, err
}
