package orderby_test

import (
	"fmt"
	"net/netip"
	"time"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"github.com/lanesort/lanesort/orderby"
)

// ORDER BY city, amount DESC NULLS LAST, id.
func ExampleArgsort() {
	city := []string{"Oslo", "Lima", "Oslo", "Lima", "Lima"}
	amount := []float64{7, 0, 9.5, 2, 2}
	hasAmount := []bool{true, false, true, true, true}
	id := []int{10, 11, 12, 14, 13}

	order := orderby.Argsort([]orderby.Column{
		orderby.Strings(city),
		orderby.Numbers(amount).Descending().NullsLast(hasAmount),
		orderby.Numbers(id),
	})
	orderby.Permute(city, order)
	orderby.Permute(id, order)
	fmt.Println(order, city, id)
	// Output: [4 3 1 2 0] [Lima Lima Lima Oslo Oslo] [13 14 11 12 10]
}

// Structs, by several key functions.
func ExampleSort() {
	type event struct {
		host string
		at   time.Time
	}
	year := func(y int) time.Time { return time.Date(y, 1, 1, 0, 0, 0, 0, time.UTC) }
	events := []event{{"web", year(1600)}, {"db", year(2024)}, {"web", year(9999)}}

	orderby.Sort(events, []orderby.Column{
		orderby.StringsOf(events, func(e event) string { return e.host }),
		orderby.TimesOf(events, func(e event) time.Time { return e.at }).Descending(),
	})
	for _, e := range events {
		fmt.Println(e.host, e.at.Year())
	}
	// Output:
	// db 2024
	// web 9999
	// web 1600
}

func ExampleBytes16Of() {
	type user struct {
		id   [16]byte
		name string
	}
	users := []user{{[16]byte{2}, "second"}, {[16]byte{1, 9}, "first"}}
	orderby.Sort(users, []orderby.Column{orderby.Bytes16Of(users, func(u user) [16]byte { return u.id })})
	fmt.Println(users[0].name, users[1].name)
	// Output: first second
}

// ORDER BY score DESC LIMIT 2.
func ExampleTop() {
	score := []int{40, 95, 70, 95, 10}

	best := orderby.Top(2, []orderby.Column{orderby.Numbers(score).Descending()})
	fmt.Println(best)
	// Output: [1 3]
}

// The distinct keys, and how many rows have each.
func ExampleGroups() {
	city := []string{"Oslo", "Lima", "Oslo", "Lima", "Lima"}

	order, bounds := orderby.Groups([]orderby.Column{orderby.Strings(city)})
	for g := range len(bounds) - 1 {
		rows := order[bounds[g]:bounds[g+1]]
		fmt.Println(city[rows[0]], len(rows))
	}
	// Output:
	// Lima 3
	// Oslo 2
}

func ExampleAddrs() {
	addrs := []netip.Addr{netip.MustParseAddr("::1"), netip.MustParseAddr("10.0.0.10"), netip.MustParseAddr("10.0.0.9")}

	orderby.Sort(addrs, []orderby.Column{orderby.Addrs(addrs)})
	fmt.Println(addrs)
	// Output: [10.0.0.9 10.0.0.10 ::1]
}

func ExampleArrowStrings() {
	// The array ["pear", null, "fig"].
	offsets, data, validity := []int32{0, 4, 4, 7}, []byte("pearfig"), []byte{0b101}

	fruit := orderby.ArrowStrings(offsets, data).ArrowNullsLast(validity, 0)
	fmt.Println(orderby.Argsort([]orderby.Column{fruit}))
	// Output: [2 0 1]
}

// The order of a language's dictionary, in place of that of the bytes.
func Example_collation() {
	names := []string{"Zebra", "Äpfel", "apfel", "Birne"}

	collator, buffer := collate.New(language.German), new(collate.Buffer)
	keys := make([][]byte, len(names))
	for i, name := range names {
		keys[i] = collator.KeyFromString(buffer, name)
	}
	orderby.Sort(names, []orderby.Column{orderby.Strings(keys)})
	fmt.Println(names)
	// Output: [apfel Äpfel Birne Zebra]
}

// One order moves each column of a table.
func ExamplePermute() {
	name, age := []string{"Cy", "Ana", "Bo"}, []int{19, 31, 27}

	order := orderby.Argsort([]orderby.Column{orderby.Strings(name)})
	orderby.Permute(name, order)
	orderby.Permute(age, order)
	fmt.Println(name, age)
	// Output: [Ana Bo Cy] [31 27 19]
}
