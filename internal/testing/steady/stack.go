package steady

// OnGrowingStacks calls f on new goroutines, each time with less room left, so that the stack
// moves at every depth of f's calls.
func OnGrowingStacks(f func()) {
	const deepest = 300 // frames, which fill more than a first stack
	for depth := range deepest {
		done := make(chan struct{})
		go func() {
			defer close(done)
			descend(depth, f)
		}()
		<-done
	}
}

//go:noinline
func descend(depth int, f func()) {
	if depth == 0 {
		f()
		return
	}
	descend(depth-1, f)
}
