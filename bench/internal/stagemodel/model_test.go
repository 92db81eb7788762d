package main

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
)

func TestCallsAreWhatOneThreadRunsBetweenMarks(t *testing.T) {
	const mark = 0x99
	var log strings.Builder
	for _, step := range [][2]int{{0, 1}, {0, mark}, {0, 2}, {1, 3}, {0, 4}, {0, mark}, {0, 5}, {0, mark}, {0, 6}, {0, mark}} {
		fmt.Fprintf(&log, "Trace %d: 0x7f00 [00000000/%016x/00000001/00000201] name\n", step[0], step[1])
	}
	if got, err := callsIn(strings.NewReader(log.String()), mark); err != nil || !reflect.DeepEqual(got, [][]uint64{{2, 4}, {6}}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestTraceBecomesStraightCode(t *testing.T) {
	code := parseListing(`
0000000000000010 <stage.bounds[go.shape.uint32]>:
      10:      	b.ls	0x20 <stage.bounds[go.shape.uint32]+0x10>
      14:      	mov	x0, #0x1                // =1
      18:      	bl	0x80 <runtime.untraced>
      1c:      	ret
      20:      	bl	0x90 <runtime.morestack_noctxt.abi0>
      24:      	b	0x10 <stage.bounds[go.shape.uint32]>
`)
	got, err := code.straighten(code.uninterrupted([]uint64{0x10, 0x20, 0x24, 0x10, 0x14, 0x1c}))
	if want := "b.ls\telsewhere\nmov\tx0, #0x1\nret\n"; err != nil || got != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
	for _, incomplete := range [][]uint64{nil, {0x18, 0x1c}, {0x50}} {
		if _, err := code.straighten(incomplete); err == nil {
			t.Errorf("the trace %#x passes for a whole call", incomplete)
		}
	}
}

func TestOnlyASlowDefaultFailsTheCheck(t *testing.T) {
	var r report
	cases := []heading{{"alone", 8, true, false}, {"fast", 8, true, true}, {"optional", 8, false, true}, {"slow", 8, true, true}}
	r.addColumn(column{title: "core", modelled: true}, cases, []float64{50, 10, 13, 10, 9, 10, 11})
	if err := r.check(1.2); err == nil || err.Error() != "slow is a default, but gains only 1.10x in core" {
		t.Errorf("got %v", err)
	}
	if err := r.check(1); err != nil {
		t.Error(err)
	}
}
