package recipe

import "github.com/lanesort/lanesort/internal/machine/target"

// always is a default that is the same in every setting.
func always(value int) func(Setting) int { return func(Setting) int { return value } }

// byLanes is a default for scalar code, and another that follows from the width
// of a vector. A radix pass costs the same for any word, and a partition the same
// for any vector. So the more lanes, the more partitions a radix pass must save.
func byLanes(scalar int, vector func(lanes int) int) func(Setting) int {
	return func(s Setting) int {
		if s.Lanes() == 1 {
			return scalar
		}
		return vector(s.Lanes())
	}
}

// byVendor is one default for AMD's processors, and another for the rest.
func byVendor(amd, others int) func(Setting) int {
	return func(s Setting) int {
		if s.CPU.Vendor == "AMD" {
			return amd
		}
		return others
	}
}

// onWideAMD is one default for AVX-512 on AMD's processors, as measured on Zen 4, and
// another for the rest.
func onWideAMD(there, elsewhere func(Setting) int) func(Setting) int {
	return func(s Setting) int {
		if s.CPU.Vendor == "AMD" && s.Target == target.AVX512 {
			return there(s)
		}
		return elsewhere(s)
	}
}

// isNarrowAMD tells AVX2 on AMD's processors, whose own defaults were measured on Zen 3.
func (s Setting) isNarrowAMD() bool { return s.CPU.Vendor == "AMD" && s.Target == target.AVX2 }

// networkKeys is the largest network there is, except where NEON's columns overtake it.
func networkKeys(s Setting) int {
	if s.Target == target.NEON && s.Class.WordBytes() > 2 {
		return columnMinKeys(s)
	}
	return byLanes(32, func(lanes int) int { return tallRows * lanes })(s)
}

// rankMaxKeys is as modelled for NEON, and as measured for AVX2, whose routine AVX-512 uses too.
func rankMaxKeys(s Setting) int {
	switch {
	case s.Target == target.Scalar:
		return 16
	case s.Target == target.NEON:
		return 16 * s.Lanes()
	case s.isNarrowAMD():
		return maxRankedKeys
	default:
		return min(24*target.AVX2.Lanes(s.Class.WordBytes()), maxRankedKeys)
	}
}

// maxRankedKeys is the most that the stage of ranks has room for.
const maxRankedKeys = 160

// copyMaxKeys lets a piece and its spare take half of the second-level cache. Zen 3 partitions
// 32-bit keys faster in place, so there only the pieces that a network takes would qualify.
func copyMaxKeys(s Setting) int {
	if s.isNarrowAMD() && s.Class == (Class{KeyBits: 32}) {
		return networkKeys(s)
	}
	return min(s.l2Bytes()/4/s.Class.WordBytes(), 1<<16)
}

// splitMinKeys is where the rows and their packed words outgrow the second-level cache.
func splitMinKeys(s Setting) int {
	if s.isNarrowAMD() && s.Class.KeyBits == 32 {
		return s.l2Bytes() / 16
	}
	return s.l2Bytes() / 32
}

// splitPieceKeys is, on Zen 3, so few that one network takes even a piece of twice the mean.
func splitPieceKeys(s Setting) int {
	if s.isNarrowAMD() && s.Class.KeyBits >= 32 {
		return 1 << 10
	}
	return 4 << 10
}

// countMinRepeats is higher on Zen 3 for narrow keys with a payload, whose packed words sort fast.
func countMinRepeats(s Setting) int {
	if s.isNarrowAMD() && s.Class.Payload && s.Class.KeyBits < 32 {
		return 16
	}
	return 4
}

// tallRows of vectors are the most that a network takes.
const tallRows = 256

// partitionLanes is how many words a partition takes at a time. No target arranges more than eight
// of 16 bits at once.
func (s Setting) partitionLanes() int {
	if s.Class.WordBytes() == 2 {
		return min(s.Lanes(), 8)
	}
	return s.Lanes()
}

// byPartitionLanes is byLanes for the passes that compete with partitions.
func byPartitionLanes(scalar int, vector func(lanes int) int) func(Setting) int {
	return func(s Setting) int {
		return byLanes(scalar, func(int) int { return vector(s.partitionLanes()) })(s)
	}
}

// columnMinKeys is where columns repay the sample that they need. With AVX2, one partition and two
// tall networks were measured to be as fast on even keys, for as long as both sides are likely to fit.
// On Zen 3, uneven 32-bit keys gain more from a second partition than even ones lose.
func columnMinKeys(s Setting) int {
	switch {
	case s.isNarrowAMD() && s.Class.KeyBits == 32:
		return 3 * tallRows * s.Lanes()
	case s.Target == target.AVX2:
		return 3 * tallRows / 2 * s.Lanes()
	case s.Target == target.AVX512:
		return tallRows*s.Lanes() + 1
	default:
		return 128 * s.Lanes()
	}
}

// prefixMaxKeys fill the tallest network of 32-bit words. The gain has been measured only on x86.
func prefixMaxKeys(s Setting) int {
	if !s.Target.Includes(target.AVX2) {
		return 0
	}
	return tallRows * s.Target.Lanes(4)
}

// distributeMinKeys is where a distribution was measured to overtake the partitions
// that it replaces. NEON's follows x86's in proportion to the lanes.
func distributeMinKeys(s Setting) int {
	switch {
	case s.Lanes() == 16:
		return byVendor(2<<20, 4<<20)(s) // Intel's partitions compress straight to memory
	case s.Lanes() == 8 && s.Class.WordBytes() == 4:
		return 512 << 10
	default:
		return onWideAMD(always(384<<10), byLanes(16<<10, func(lanes int) int { return lanes * 24 << 10 }))(s)
	}
}

// radixMinBits grows with the speed of a partition. NEON's follow from the model, in which a
// distribution costs about three partitions of 32-bit words, and a little over two of 64.
func radixMinBits(s Setting) int {
	switch wide := s.Class.WordBytes() == 8; {
	case s.Lanes() == 1:
		return 2
	case s.Target == target.NEON && wide:
		return 3
	case s.Target == target.NEON || wide:
		return 4
	default:
		return 5
	}
}

// shareOfL2 is a default of one key for so many bytes of the second-level cache.
func shareOfL2(bytesPerKey int) func(Setting) int {
	return func(s Setting) int { return s.l2Bytes() / bytesPerKey }
}
