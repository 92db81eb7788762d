package cell

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/lanesort/lanesort/internal/sorting/keybytes"
)

func read(style Style, text string) (Traits, []byte) {
	r := Reader{Style: style}
	var key []byte
	if r.Read([]byte(text))&Time != 0 {
		key = keybytes.AppendWord(key, r.Second)
	}
	return r.Traits, keybytes.AppendDecimal(key, &r.Number)
}

// checkSame checks that all the cells in each list, which bars part, equal its first.
func checkSame(t *testing.T, class Traits, lists ...string) {
	for _, list := range lists {
		cells := strings.Split(list, "|")
		_, want := read(Style{}, cells[0])
		for _, text := range cells {
			if traits, key := read(Style{}, text); traits&class == 0 || !bytes.Equal(key, want) {
				t.Errorf("%q has traits %b and key %x, want that of %q, %x", text, traits, key, cells[0], want)
			}
		}
	}
}

func TestAmounts(t *testing.T) {
	checkSame(t, Amount,
		"1250.5|$1,250.50|1.250,5 €|1 250,50|1'250.5|CHF 1’250.50|+1250.5%|1250.5kg|1,2505E+03|US$1.2505K|20m50.5s",
		"-5|(5)|($5)|$(5.00)|-$5|$-5|5-|\u22125|(5%)|-5 °C|-5s",
		"1234567|1,234,567|12,34,567|1.234.567|$1.234567M",
		"0.5|.5|$.50|0,5|0,500|500ms",
		"1536|1.5K|1.5KiB|1.5Ki|1.536kB|1536 B|1.536k",
	)
}

func TestTimes(t *testing.T) {
	checkSame(t, Time,
		"2024-03-15|2024/3/15|2024.03.15|15 Mar 2024|15-MAR-24|15Mar2024|March 15th, 2024|Fri Mar 15 2024|3/15/2024|15.3.2024|15. 3. 2024|2024-03-14T24:00",
		"2024-03-15T21:05:09Z|2024-03-15 22:05:09+01|2024-03-16T02:35:09.000+05:30|20240315T210509Z|Fri, 15 Mar 2024 14:05:09 -0700 (PDT)|"+
			"[15/Mar/2024:21:05:09 +0000]|Fri Mar 15 17:05:09 EDT 2024|Fri Mar 15 22:05:09 2024 +0100|2024-03-15 22:05:09 +0100 CET|"+
			"Fri Mar 15 2024 22:05:09 GMT+0100 (Central European Standard Time)|3/15/2024 9:05:09 PM UTC|2024:03:15 21:05:09|"+
			"21:05:09 15-03-2024|2024-03-15t21:05:09z|2024-03-15T22:05:09+01:00[Europe/Oslo]|2024-03-15_21:05:09|Mar 15, 2024, 21:05:09|"+
			"Fri Mar 15 21:05:09 +0000 2024|2024-03-15 23:05:09 +0200 CEST m=+0.25|2024-03-16 00:05:09 +0300 +03|Fri, 15 Mar 2024 21:05:09 GMT (GMT)|"+
			"2024-03-15T21:05:09Z[UTC]|3/15/2024 4:05:09 PM (EST)|15-MAR-24 09.05.09.000000 PM|March 15, 2024 @ 21:05:09|3/15/2024 21:05:09 PM",
		"2024-03-15 09:30|15.3.2024 9.30|3/15/2024 0930|15 Mar 2024 9.30am",
		"2024-03-15|3/14/2024 24:00",
		"12:00Z|10:00:00-02:00",
		"2024-03-15 21:05:09.25|2024-03-15 21:05:09,250|15 Mar 2024 9:05:09.25pm",
		"21:00|9pm|9.00pm|9 P.M.|9:00:00 PM|9:00\u202fPM",
		"2024-03|Mar 2024|3/2024|March '24|2024-03-01",
		"Mar 5|5 March|Mar  5 00:00:00|5-Mar",
	)
}

func TestWords(t *testing.T) {
	for text := range strings.SplitSeq("May|Monday|chr2|1.2.10|10.0.0.1|1,23,4|1 2|--5|(5|PHP-12|12 Main St|2023-02-29|13/13/2020|"+
		"2024-13-01|09:00-10:00|9:75|1:00:00:00pm|3-5|1/2|0x1F|555-123-4567|1:2|T1|Mar 2024 2025 7|1.5B2|a.5|12:34:56:78|"+
		"-1:30|Oct 10-12|10-12 Oct|09:00:00-10:00:00", "|") {
		if traits, _ := read(Style{}, text); traits != Word {
			t.Errorf("%q has traits %b, want a word", text, traits)
		}
	}
}

func TestTimesHaveTheOrderOfTheirInstants(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	layouts := []string{time.RFC3339Nano, "Mon, 2 Jan 2006 15:04:05.999999999 -0700", "1/2/2006 3:04:05.000000000 PM Z07:00"}
	random := func(span time.Duration) (time.Time, string) {
		instant := time.Unix(0, r.Int64N(int64(span))-int64(span/2)).Truncate(time.Duration(1) << r.IntN(32))
		return instant, instant.In(time.FixedZone("", 900*(r.IntN(100)-48))).Format(layouts[r.IntN(len(layouts))])
	}
	for range 20_000 {
		span := time.Second << r.IntN(33)
		a, textA := random(span)
		b, textB := random(span)
		_, keyA := read(Style{}, textA)
		if _, keyB := read(Style{}, textB); bytes.Compare(keyA, keyB) != a.Compare(b) {
			t.Fatalf("%s has key %x, and %s has %x", textA, keyA, textB, keyB)
		}
	}
	_, leap := read(Style{}, "2016-12-31T23:59:60.5Z")
	if _, next := read(Style{}, "2017-01-01T00:00:00Z"); bytes.Compare(leap, next) >= 0 {
		t.Error("a leap second is not before the next minute")
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{"($1,250.50)", "1.234,5 €", "$1,000", "2m3s", "3GiB", "Fri, 15 Mar 2024 14:05:09 -0700", "3/4/24 9pm", "20240315T2105"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		one, _ := read(Style{}, text)
		other, _ := read(Style{DecimalComma: true, DayFirst: true}, text)
		read(Style{IsTime: true}, text)
		if class := one & (NoValue | Word | Amount | Time); one != other || class&(class-1) != 0 || class == 0 {
			t.Errorf("%q has traits %b in one style and %b in the other, want the same with one class", text, one, other)
		}
	})
}
