//go:build !(amd64 || arm64) || purego

package asm

import "github.com/lanesort/lanesort/internal/sorting/stage"

var catalog stage.Catalog
