package engine

import (
	"math"
	"sync"

	"github.com/lanesort/lanesort/asm"
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/target"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
	"github.com/lanesort/lanesort/internal/sorting/rows"
	"github.com/lanesort/lanesort/internal/sorting/stage"
	"github.com/lanesort/lanesort/internal/sorting/words"
)

// tables makes the stage tables for one word size, and keeps them.
type tables[W order.Word] struct {
	implementations []stage.Implementation[W]
	lock            sync.Mutex
	made            map[tableKey]*stage.Table[W]
}

type tableKey struct {
	target  *target.Target
	choices recipe.Choices
}

// Bytes have no implementations in assembly.
var (
	implementations16, implementations32, implementations64 = stage.Implementations(asm.Stages())

	tables8  tables[uint8]
	tables16 = tables[uint16]{implementations: implementations16}
	tables32 = tables[uint32]{implementations: implementations32}
	tables64 = tables[uint64]{implementations: implementations64}
)

func (t *tables[W]) of(r *recipe.Recipe) *stage.Table[W] {
	key := tableKey{r.Kernel.Target, r.Choices()}
	t.lock.Lock()
	defer t.lock.Unlock()
	if t.made == nil {
		t.made = map[tableKey]*stage.Table[W]{}
	}
	if t.made[key] == nil {
		t.made[key] = stage.NewTable(t.implementations, key.target, key.choices[:])
	}
	return t.made[key]
}

// wordsMethod returns a rule's method for words of one size. Its defaults are those of
// that size, whatever the size of the keys that the words stand for.
func (t *tables[W]) wordsMethod(rule *Rule, narrower words.Narrower) *words.Method[W] {
	r := rule.recipeFor(recipe.Class{KeyBits: 8 * raw.Size[W]()})
	return words.NewMethod(r, t.of(&r), narrower)
}

// resolve turns the rules for the keys of one size into methods.
func (t *tables[W]) resolve(rules map[recipe.Class][]Rule, narrower words.Narrower) *methods[W] {
	m, keyBits := &methods[W]{}, 8*raw.Size[W]()
	for kind := range order.Kinds {
		ascending := order.CodeOf[W](kind)
		m.orders[0][kind], m.orders[1][kind] = ascending.Ties(), ascending.Reversed().Ties()
	}
	for _, rule := range rules[recipe.Class{KeyBits: keyBits}] {
		m.alone = append(m.alone, sized[*words.Method[W]]{rule.MinKeys, t.wordsMethod(&rule, narrower)})
	}
	for _, rule := range rules[recipe.Class{KeyBits: keyBits, Payload: true}] {
		r, short := rule.Recipe(), tables32.wordsMethod(&rule, words.Narrower{})
		method := rows.NewMethod(r, t.of(&r), short, tables64.wordsMethod(&rule, words.Narrower{To32: short}))
		m.carrying = append(m.carrying, sized[*rows.Method[W]]{rule.MinKeys, method})
	}
	first := rules[recipe.Class{KeyBits: keyBits, Payload: true}][0].Recipe()
	m.ranking, m.rankedKeys = t.of(&first), first.Get(recipe.RankMaxKeys)
	m.sortsByRank = m.ranking.SortsByRank()
	for n := 1; n < len(m.short); n++ {
		if method := m.alone.at(n); n*raw.Size[W]() <= shortBytes && n <= min(method.Get(recipe.NetworkKeys), method.Stages.MaxSmall()) {
			m.short[n] = method.Stages.Network(n)
		}
	}
	return m
}

// resolve goes from the narrowest keys up, since a piece that is moved to narrower lanes is
// sorted by the rule for the most keys of that size.
func (p *Plan) resolve() {
	words8, words16 := tables8.resolve(p.rules, words.Narrower{}), tables16.resolve(p.rules, words.Narrower{})
	words32 := tables32.resolve(p.rules, words.Narrower{To16: words16.alone.at(math.MaxInt)})
	words64 := tables64.resolve(p.rules, words.Narrower{To32: words32.alone.at(math.MaxInt)})
	p.widths = [...]width{words8, words16, words32, words64}
}
