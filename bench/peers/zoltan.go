//go:build peers

package main

/*
#cgo pkg-config: ompi
#cgo LDFLAGS: -lzoltan -lm
#include <zoltan_dd.h>

static int create(Zoltan_DD_Directory **dd, int ids) { return Zoltan_DD_Create(dd, MPI_COMM_WORLD, 1, 1, 0, ids, 0); }
*/
import "C"

import (
	"errors"
	"time"

	"github.com/lanesort/lanesort/comm"
)

// timeZoltan returns how long Zoltan takes to create a directory, register src
// and find the owners and positions of dst. Its ids have 32 bits.
func timeZoltan(c *comm.Comm, src, dst []int64) (time.Duration, error) {
	held, wanted := converted[C.ZOLTAN_ID_TYPE](src), converted[C.ZOLTAN_ID_TYPE](dst)
	positions := make([]C.ZOLTAN_ID_TYPE, len(src))
	for i := range positions {
		positions[i] = C.ZOLTAN_ID_TYPE(i)
	}
	// Filled, so that their pages are there before the clock starts.
	found, owners := converted[C.ZOLTAN_ID_TYPE](dst), converted[C.int](dst)

	var directory *C.Zoltan_DD_Directory
	defer C.Zoltan_DD_Destroy(&directory)
	return slowest(c, func() error {
		if C.create(&directory, C.int(len(src))) != C.ZOLTAN_OK ||
			C.Zoltan_DD_Update(directory, &held[0], &positions[0], nil, nil, C.int(len(src))) != C.ZOLTAN_OK ||
			C.Zoltan_DD_Find(directory, &wanted[0], &found[0], nil, nil, C.int(len(dst)), &owners[0]) != C.ZOLTAN_OK {
			return errors.New("a call of Zoltan failed")
		}
		return nil
	})
}
