package progress

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestShortJobShowsNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var screen strings.Builder
		bar := Start(&screen)
		bar.Set("reading", 1, 2)
		time.Sleep(quietStart / 2)
		bar.Stop()
		if screen.Len() > 0 {
			t.Errorf("drew %q", &screen)
		}
	})
}

func TestLongJobShowsEachPhaseThenErases(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var screen strings.Builder
		bar := Start(&screen)
		bar.Set("reading", 1, 4)
		time.Sleep(time.Second)
		bar.Set("sorting", 0, 0)
		time.Sleep(time.Second)
		bar.Stop()
		for _, want := range []string{"reading", "25%", "sorting"} {
			if !strings.Contains(screen.String(), want) {
				t.Errorf("drew %q, want %q in it", &screen, want)
			}
		}
		if !strings.HasSuffix(screen.String(), "          \r") {
			t.Errorf("drew %q, and did not erase it", &screen)
		}
	})
}
