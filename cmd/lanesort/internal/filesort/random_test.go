package filesort

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lanesort/lanesort/cmd/lanesort/internal/table"
	"github.com/lanesort/lanesort/internal/files/stream"
	"github.com/lanesort/lanesort/internal/runs"
)

// A model is the rows of an input, and their order.
type model struct {
	options table.Options
	header  string
	rows    []string
	// count returns the line of the counts for a row. If it is nil, they are not tested.
	count   func(row, n int) string
	compare func(i, j int, descending bool) int
}

func directed(sign int, descending bool) int {
	if descending {
		return -sign
	}
	return sign
}

// numberModel has integers for long before any float, so runs differ in type.
func numberModel(r *rand.Rand, n int) model {
	var m model
	keys, span := make([]float64, n), 1+r.IntN(2*n+1)
	for i := range keys {
		if keys[i] = float64(r.IntN(span) - span/2); i > n/2 && r.IntN(9) == 0 {
			keys[i] = []float64{0.5, -1.25, math.NaN()}[r.IntN(3)]
		}
		m.rows = append(m.rows, strconv.FormatFloat(keys[i], 'f', -1, 64)+"\n")
	}
	if n > 0 && r.IntN(2) == 0 { // a number that no type holds, and no other is near
		i := r.IntN(n)
		keys[i], m.rows[i] = 0.125, "0.1250000000000000000000001\n"
	}
	m.count = func(row, n int) string { return fmt.Sprint(n, "\t", m.rows[row]) }
	m.compare = func(i, j int, descending bool) int { return directed(cmp.Compare(keys[i], keys[j]), descending) }
	return m
}

func randomText(r *rand.Rand, alphabet string) string {
	text := make([]byte, r.IntN(4))
	for i := range text {
		text[i] = alphabet[r.IntN(len(alphabet))]
	}
	if r.IntN(500) == 0 {
		return string(text) + strings.Repeat("z", 40_000) // more than the least memory
	}
	return string(text)
}

func lineModel(r *rand.Rand, n int) model {
	m := model{options: table.Options{Lines: true}}
	var lines []string
	for range n {
		lines = append(lines, randomText(r, "\x00\t\r\"ab\xfd"))
		m.rows = append(m.rows, lines[len(lines)-1]+"\n")
	}
	m.compare = func(i, j int, descending bool) int { return directed(cmp.Compare(lines[i], lines[j]), descending) }
	m.count = func(row, n int) string { return fmt.Sprint(n, "\t", m.rows[row]) }
	return m
}

func tableModel(r *rand.Rand, n int) model {
	m := model{options: table.Options{By: []table.Key{{Column: "name"}, {Column: "n", Descending: true, Kind: table.AsNumber}}}, header: "id,name,n\r\n"}
	names, numbers := make([]string, n), make([]int, n)
	for i := range n {
		names[i], numbers[i] = "x"+randomText(r, "\x00\x01\n\",a"), r.IntN(20)
		number := fmt.Sprintf([]string{"%d", "%03d", `"%d.0"`}[r.IntN(3)], numbers[i])
		if numbers[i] == 0 {
			number = []string{"", "NA"}[r.IntN(2)]
		}
		m.rows = append(m.rows, fmt.Sprintf("%d,\"%s\",%s\r\n", i, strings.ReplaceAll(names[i], `"`, `""`), number))
	}
	m.compare = func(i, j int, descending bool) int {
		byNumber := directed(cmp.Compare(numbers[j], numbers[i]), descending && numbers[i] != 0 && numbers[j] != 0)
		return cmp.Or(directed(cmp.Compare(names[i], names[j]), descending), byNumber)
	}
	return m
}

func (m model) sorted(o runs.Order) string {
	compare := func(i, j int64) int { return m.compare(int(i), int(j), o.Descending) }
	order := sequence(len(m.rows))
	slices.SortStableFunc(order, compare)
	counts, firsts := map[int64]int{}, order[:0]
	for _, i := range order {
		if !o.Unique || len(firsts) == 0 || compare(i, firsts[len(firsts)-1]) != 0 {
			firsts = append(firsts, i)
		}
		counts[firsts[len(firsts)-1]]++
	}
	order = firsts
	order = order[:min(int64(len(order)), o.Limit())]
	if o.Positions {
		return string(encode("text", order))
	}
	text := []string{m.header}
	for _, i := range order {
		if o.Counts {
			text = append(text, m.count(int(i), counts[i]))
		} else {
			text = append(text, m.rows[i])
		}
	}
	return strings.Join(text, "")
}

func TestResultIsTheSameForAnyMemoryThreadsAndRanks(t *testing.T) {
	t.Chdir(t.TempDir())
	r, passes := rand.New(rand.NewPCG(3, 4)), 0
	for trial := range 240 {
		m := []func(*rand.Rand, int) model{numberModel, lineModel, tableModel}[trial%3](r, []int{0, 1, 7, 300, 6000}[r.IntN(5)])
		job, ranks := Job{Options: m.options}, 1
		job.In, job.Out, job.InFormat = []string{"a"}, "out", stream.Text
		job.Order = runs.Order{Descending: r.IntN(2) == 0, Unique: r.IntN(3) == 0, Positions: r.IntN(3) == 0, HasTop: r.IntN(4) == 0, Top: r.Int64N(400)}
		job.Counts = job.Unique && !job.Positions && m.count != nil && r.IntN(3) > 0
		if job.Threads = 1 + r.IntN(3); r.IntN(3) == 0 {
			ranks = 2 + r.IntN(4)
		} else {
			job.Memory = []int64{1, 200 << 10, 3 << 20}[r.IntN(3)]
		}
		cut := len(m.rows)
		if r.IntN(3) == 0 {
			cut, job.In = r.IntN(cut+1), []string{"a", "b"}
			writeFile(t, "b", []byte(m.header+strings.Join(m.rows[cut:], "")))
		}
		writeFile(t, "a", []byte(m.header+strings.Join(m.rows[:cut], "")))

		got, report, err := runJob(job, ranks)
		if want := m.sorted(job.Order); err != nil || string(got) != want {
			t.Fatalf("trial %d, %d rows on %d ranks, %+v:\nwrote %.200q, %v\nwant  %.200q", trial, len(m.rows), ranks, job, got, err, want)
		}
		if report.Spilled > 3*int64(len(strings.Join(m.rows, ""))) && !job.Positions {
			passes++
		}
	}
	if passes == 0 {
		t.Error("no trial merged in passes")
	}
}

func TestThreadsKeepTiesInOrderAcrossManyWindows(t *testing.T) {
	t.Chdir(t.TempDir())
	m := tableModel(rand.New(rand.NewPCG(5, 6)), 100_000)
	writeFile(t, "in", []byte(m.header+strings.Join(m.rows, "")))
	job := Job{Options: m.options}
	job.In, job.Out, job.Threads, job.Memory = []string{"in"}, "out", 4, 5<<20
	if got, report, err := runJob(job, 1); err != nil || string(got) != m.sorted(job.Order) || report.Spilled == 0 {
		t.Errorf("the output is wrong, or nothing spilled: %v, %v", report, err)
	}
}
