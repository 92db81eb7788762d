package order

import "github.com/lanesort/lanesort/internal/machine/raw"

// WordOf returns the word of one key in the order of keys-only sorts.
func WordOf[K Key](key K) uint64 {
	switch raw.Size[K]() {
	case 1:
		return uint64(For[K, uint8]().Encode(raw.Cast[uint8](key)))
	case 2:
		return uint64(For[K, uint16]().Encode(raw.Cast[uint16](key)))
	case 4:
		return uint64(For[K, uint32]().Encode(raw.Cast[uint32](key)))
	default:
		return For[K, uint64]().Encode(raw.Cast[uint64](key))
	}
}

// KeyOf is the inverse of WordOf.
func KeyOf[K Key](word uint64) K {
	switch raw.Size[K]() {
	case 1:
		return raw.Cast[K](For[K, uint8]().Decode(uint8(word)))
	case 2:
		return raw.Cast[K](For[K, uint16]().Decode(uint16(word)))
	case 4:
		return raw.Cast[K](For[K, uint32]().Decode(uint32(word)))
	default:
		return raw.Cast[K](For[K, uint64]().Decode(word))
	}
}
