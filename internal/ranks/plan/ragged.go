package plan

import (
	"cmp"
	"fmt"

	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/ranks"
)

// GatherRagged is a gather of elements that differ in length. It starts with a round of agreement.
func GatherRagged[T any](p *Plan, owned []T, offsets []int) (wanted []T, wantedOffsets []int, err error) {
	problem := cmp.Or(checkCanTravel[T](), checkOffsets(offsets, p.owned, len(owned)))
	if problem != nil {
		problem = fmt.Errorf("schedule: %w", problem)
	}
	if err := p.open("schedule.GatherRagged", problem, ranks.Carries[T]("values")); err != nil {
		return nil, nil, err
	}
	f := scratch.OpenFrame()
	defer f.Close()
	out, sent := partsOf(p.serves)
	in, _ := partsOf(p.wants)
	packed := packRagged(f, ranks.Ragged[T]{Values: owned, Offsets: offsets}, p.serves, sent)
	arrived, err := ranks.ForwardRagged(p.comm, f, ranks.Route{Out: out, In: in}, packed)
	if err != nil {
		return nil, nil, fmt.Errorf("schedule: %w", err)
	}
	result := unpackRagged(arrived, p.wants, p.wanted)
	return result.Values, result.Offsets, nil
}

func checkOffsets(offsets []int, elements, values int) error {
	if len(offsets) == 0 && elements == 0 { // a rank with nothing to say may pass nil
		return nil
	}
	if len(offsets) != elements+1 {
		return fmt.Errorf("%d offsets for %d owned elements, which need one more than that", len(offsets), elements)
	}
	least := 0
	for i, offset := range offsets {
		if offset < least || offset > values {
			return fmt.Errorf("offset %d is %d, which is not in [%d, %d]", i, offset, least, values)
		}
		least = offset
	}
	return nil
}

// packRagged returns the elements that links serve, of which there are n, end to end.
func packRagged[T any](f *scratch.Frame, owned ranks.Ragged[T], links []link, n int) ranks.Ragged[T] {
	offsets, total := scratch.Borrow[int](f, n+1)[:1], 0
	offsets[0] = 0
	for _, l := range links {
		for place := range l.places.all() {
			total += owned.Len(place)
			offsets = append(offsets, total)
		}
	}
	values := scratch.Borrow[T](f, total)[:0]
	for _, l := range links {
		for place := range l.places.all() {
			values = append(values, owned.At(place)...)
		}
	}
	return ranks.Ragged[T]{Values: values, Offsets: offsets}
}

// unpackRagged returns n elements, with those that arrived over links in their places.
func unpackRagged[T any](arrived ranks.Ragged[T], links []link, n int) ranks.Ragged[T] {
	wanted := ranks.Ragged[T]{Offsets: scratch.Make[int](n + 1)}
	lengths := wanted.Offsets[1:]
	eachArrival(links, func(arrival, place int) { lengths[place] = arrived.Len(arrival) })
	for i := range n {
		wanted.Offsets[i+1] += wanted.Offsets[i]
	}
	wanted.Values = scratch.Make[T](wanted.Offsets[n])
	eachArrival(links, func(arrival, place int) { copy(wanted.At(place), arrived.At(arrival)) })
	return wanted
}

// eachArrival visits every wanted place that links fill, with the number of its value
// among all that arrive.
func eachArrival(links []link, visit func(arrival, place int)) {
	arrival := 0
	for _, l := range links {
		for _, r := range l.repeats {
			visit(arrival+r.value, r.place)
		}
		for place := range l.places.all() {
			visit(arrival, place)
			arrival++
		}
	}
}
