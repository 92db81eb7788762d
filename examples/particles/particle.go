package main

import (
	"math"
	"math/rand/v2"
)

// A particle drifts through the unit square, whose opposite edges meet. It holds no
// pointers, so it can cross ranks.
type particle struct {
	id                 uint64
	position, velocity [2]float64
}

// topSpeed, for each step, lets about one particle in a thousand change rank.
const topSpeed = 5e-4

func newParticle(id uint64) particle {
	r, p := rand.New(rand.NewPCG(id, 0)), particle{id: id}
	for axis := range p.position {
		p.position[axis], p.velocity[axis] = r.Float64(), topSpeed*(2*r.Float64()-1)
	}
	return p
}

func (p *particle) drift() {
	for axis, x := range p.position {
		p.position[axis] = math.Mod(x+p.velocity[axis]+1, 1)
	}
}

// work stands for the cost of a particle's forces, which is higher in one corner.
func (p *particle) work() float64 {
	if p.position[0] < 0.3 && p.position[1] < 0.3 {
		return 10
	}
	return 1
}

// mortonKey numbers the particle's cell, by interleaving the bits of its coordinates. Cells
// that are near in that order are mostly near in the square.
func (p *particle) mortonKey() (key uint64) {
	const bits = 10 // a thousand cells along each side
	x, y := uint64(p.position[0]*(1<<bits)), uint64(p.position[1]*(1<<bits))
	for bit := range bits {
		key |= (x>>bit&1 | y>>bit&1<<1) << (2 * bit)
	}
	return key
}
