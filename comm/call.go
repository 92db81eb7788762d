package comm

import (
	"cmp"
	"fmt"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/ranks/scalar"
	"github.com/lanesort/lanesort/internal/ranks/wire"
)

// A call is what must be the same on all ranks in a collective.
type call = wire.Call

// beginOn is begin for a collective on elements of type T.
func beginOn[T any](c *Comm, this call, problems ...error) error {
	if c.view().Lane() == wire.UserLane {
		layout := scalar.LayoutOf[T]().Text
		this.ElementBytes = raw.Size[T]()
		this.Facts = append(this.Facts, wire.Fact{Own: "elements are " + layout, First: layout + " on rank 0"})
	}
	return c.begin(this, checkType[T](), cmp.Or(problems...))
}

// begin opens one of this package's collectives, given what the caller found wrong
// with its own arguments. It returns nil if the collective can go ahead.
func (c *Comm) begin(this call, problems ...error) error {
	err := cmp.Or(problems...)
	if err != nil {
		err = fmt.Errorf("comm: %s: %w", this.Name, err)
	}
	if c.view().Lane() != wire.UserLane {
		return err
	}
	return c.agree(this, err)
}
