package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/local"
	"github.com/lanesort/lanesort/examples/internal/launchtest"
)

const count, steps = 5000, 30

func serial() (output string, work float64) {
	particles := make([]particle, count)
	for id := range particles {
		particles[id] = newParticle(uint64(id))
		for range steps {
			particles[id].drift()
		}
		work += particles[id].work()
	}
	byCell := func(a, b particle) int { return cmp.Compare(a.mortonKey(), b.mortonKey()) }
	slices.SortFunc(particles, byCell)
	var sum uint64
	for _, p := range particles {
		earlier, _ := slices.BinarySearchFunc(particles, p, byCell)
		sum += p.id * uint64(earlier)
	}
	return fmt.Sprintln("checksum of the order:", sum), work
}

func TestOutput(t *testing.T) {
	want, _ := serial()
	launchtest.InProcess(t, want, func(c *comm.Comm, out io.Writer) error { return run(c, out, io.Discard, count, steps) })
}

func TestLastStepIsBalancedAndSendsLittle(t *testing.T) {
	const ranks, heaviest, bytesEach = 4, 10, 48
	var log strings.Builder
	if err := local.Run(ranks, func(c *comm.Comm) error { return run(c, io.Discard, &log, count, steps) }); err != nil {
		t.Fatal(err)
	}
	var step, particles, sent int
	var work float64
	last := strings.Split(log.String(), "\n")[steps-1]
	_, err := fmt.Sscanf(last, "step %d: a rank has at most %d particles and %f work, and sent at most %d", &step, &particles, &work, &sent)
	if _, total := serial(); err != nil || work > total/ranks+heaviest || sent > bytesEach*count/100 {
		t.Errorf("of %v work in all: %s (%v)", total, last, err)
	}
}

func TestUnderMPI(t *testing.T) {
	want, _ := serial()
	launchtest.UnderMPI(t, want, "-particles", fmt.Sprint(count), "-steps", fmt.Sprint(steps))
}
