//go:build !purego

package asm

import (
	"slices"

	"github.com/lanesort/lanesort/internal/sorting/stage"
)

var catalog = stage.NewCatalog(
	slices.Concat(avx2Words16, avx512Words16),
	slices.Concat(avx2Words32, avx512Words32),
	slices.Concat(avx2Words64, avx512Words64),
)
