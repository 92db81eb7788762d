package hypercube

// FanOut makes every level divide the ranks into so many groups, whatever the policy says.
func FanOut(groups int) Option { return func(s *settings) { s.fanOut = groups } }
