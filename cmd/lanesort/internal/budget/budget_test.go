package budget

import (
	"testing"
)

func TestParseSize(t *testing.T) {
	for text, want := range map[string]int64{"4096": 4096, "2k": 2048, "1.5GiB": 3 << 29, "500 MB": 500 << 20, "50%": Memory() / 2, "x%": 0, "0": 0, "-1M": 0, "1X": 0, "9999999999T": 0} {
		if got, err := ParseSize(text); got != want || (err != nil) != (want == 0) {
			t.Errorf("%s: got %d, %v; want %d", text, got, err, want)
		}
	}
}
