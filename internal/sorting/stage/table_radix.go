package stage

// The methods here make radix passes.

// MaxSegments returns the most segments that a Digit may have for Digits.
func (t *Table[W]) MaxSegments() int { return t.wide.MaxSegments }

// Digits sets digits[i] to the bucket of src[i], for no more than ChunkWords.
func (t *Table[W]) Digits(digits []uint16, src []W, d *Digit[W]) {
	r := t.wide
	if len(src) < minDigitWords {
		r = t.twin
	}
	r.Digits(digits, src, d)
}

// Digits calls the one of the four that suits d.
func (r *Routines[W]) Digits(digits []uint16, src []W, d *Digit[W]) {
	var routine Digits[W]
	switch linear := d.count == 1; {
	case d.byValue && linear:
		routine = r.LinearValueDigits
	case d.byValue:
		routine = r.QuantileValueDigits
	case linear:
		routine = r.LinearDigits
	default:
		routine = r.QuantileDigits
	}
	routine(digits[:len(src)], src, &d.ruler, &d.segments)
}

// Scatter is Routines.Scatter.
func (t *Table[W]) Scatter(dst, src []W, digits []uint16, cursors []int) {
	if half := len(digits) / 2; len(digits) > callWords {
		t.Scatter(dst, src, digits[:half], cursors)
		t.Scatter(dst, src[half:], digits[half:], cursors)
		return
	}
	t.wide.Scatter(dst, src[:len(digits)], digits, cursors)
}

// ScatterPairs is Routines.ScatterPairs.
func (t *Table[W]) ScatterPairs(dst [][2]W, src, payload []W, digits []uint16, cursors []int) {
	if half := len(digits) / 2; len(digits) > callWords {
		t.ScatterPairs(dst, src, payload, digits[:half], cursors)
		t.ScatterPairs(dst, src[half:], payload[half:], digits[half:], cursors)
		return
	}
	t.wide.ScatterPairs(dst, src[:len(digits)], payload[:len(digits)], digits, cursors)
}

// ScatterBlocks is Routines.ScatterBlocks, for no more than ChunkWords.
func (t *Table[W]) ScatterBlocks(dst []W, labels []uint16, src []W, digits []uint16, buffers []W, cursors [][2]uint32, block int) int {
	return t.wide.ScatterBlocks(dst, labels, src, digits[:len(src)], buffers, cursors, block)
}

// CopyBlock is Routines.CopyBlock.
func (t *Table[W]) CopyBlock(dst, src, next []W) { t.wide.CopyBlock(dst[:len(src)], src, next) }
