//go:build !purego

package asm

import "github.com/lanesort/lanesort/internal/sorting/stage"

var catalog = stage.NewCatalog(neonWords16, neonWords32, neonWords64)
