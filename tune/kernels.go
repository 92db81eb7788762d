package tune

import (
	"context"
	"slices"
	"time"

	"github.com/lanesort/lanesort/internal/sorting/recipe"
)

// kernelSteps returns the step that divides the sizes among the kernels. From here
// on, the holder has whatever kernels the search was told to start from.
func (s *search) kernelSteps() []step {
	s.holder.bands = s.start[s.class].bands
	return []step{{s, "kernels", s.chooseKernels}}
}

// chooseKernels times the kernels at each size, and gives each those where it gains.
func (s *search) chooseKernels(ctx context.Context, deadline time.Time) error {
	// Shorter arrays go to one network. The ladder goes to the longest, since the kernel
	// that wins at its top serves every size beyond.
	shapes := ladder(48, s.longest, 4)
	cells, inHand := s.cells(shapes), s.bandsOf(s.holder)
	kernels := s.plausibleKernels(inHand)
	var candidates []candidate
	for _, kernel := range kernels {
		candidates = append(candidates, s.holder.withBands(bands{{0, kernel}}))
	}
	times, err := s.race(ctx, beforeRematch(deadline), cells, candidates...)
	if err != nil {
		return err
	}

	policyOf := func(b bands) policy {
		return func(i int) int { return slices.Index(kernels, b.kernelAt(cells[i].n)) }
	}
	chosen := inHand
	for range shapes { // each turn settles at least one size
		options := overlays(chosen, shapes, kernels)
		var policies []policy
		for _, option := range options {
			policies = append(policies, policyOf(option))
		}
		i, found := times.best(policies, policyOf(chosen))
		if !found {
			break
		}
		chosen = options[i]
	}
	changed := differing(cells, policyOf(chosen), policyOf(inHand))
	if len(changed) == 0 {
		return nil
	}
	return s.rematch(ctx, deadline, changed, s.holder.withBands(chosen))
}

// plausibleKernels returns those in hand, the target's own, and the radix kernel of its
// fallback. The rest have never been close, and are slow to time.
func (s *search) plausibleKernels(inHand bands) []recipe.Kernel {
	var kernels []recipe.Kernel
	for _, k := range recipe.Kernels {
		if inHand.uses(k) || k.Target == s.target || k.Target == s.target.Fallback && k.Radix {
			kernels = append(kernels, k)
		}
	}
	return kernels
}

// overlays returns b with each kernel laid over each run of the shapes.
func overlays(b bands, shapes []shape, kernels []recipe.Kernel) []bands {
	edges := boundaries(shapes)
	edges[0], edges[len(edges)-1] = 0, unbounded
	var all []bands
	for i, from := range edges {
		for _, to := range edges[i+1:] {
			for _, kernel := range kernels {
				all = append(all, b.overlay(from, to, kernel))
			}
		}
	}
	return all
}
