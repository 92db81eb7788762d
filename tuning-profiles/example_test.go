package profiles_test

import (
	"fmt"

	profiles "github.com/lanesort/lanesort/tuning-profiles"
)

func ExampleParse() {
	_, err := profiles.Parse([]byte(`{
		"version": 1, "cpu": {"arch": "arm64"}, "isa": "scalar",
		"rules": [{"key_bits": 64, "kernel": "radix", "params": {"distribute_bits": 40}}]
	}`))
	fmt.Println(err)
	// Output: rule 1: distribute_bits is 40, outside 2 to 12
}
