package recipe

// IsCrossover reports whether p is tuned as the least size at which some method is used.
func (p *Param) IsCrossover() bool { return len(p.Trial.Sizes) > 0 && len(p.Trial.Factors) == 0 }

// Gates returns the other parameters that keep the implementation that p belongs to
// from running on a piece that is shorter than their value.
func (p *Param) Gates() []*Param {
	if p.Trial.With == "" {
		return nil
	}
	gates := []*Param{SampleMinKeys} // a piece that is not sampled is only partitioned
	for _, other := range Params {
		if other != p && other.Trial.With == p.Trial.With && other.IsCrossover() {
			gates = append(gates, other)
		}
	}
	return gates
}
