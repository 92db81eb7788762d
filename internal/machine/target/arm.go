package target

// NEON is the target of arm64, where Go itself needs it. Its preferences follow from a
// model of three cores, which docs/arm.md describes.
var NEON = &Target{
	Name: "neon", Arch: "arm64", VectorBytes: 16, Fallback: Scalar,
	Prefers: []Preference{
		{Implementation: "float"},
		{KeysAlone: true, Implementation: "linear"}, // two registers hold too few quantiles
	},
	available: func() bool { return true },
}
