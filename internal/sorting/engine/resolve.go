package engine

import (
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

// Only words of 32 and 64 bits have implementations in assembly.
var (
	implementations32, implementations64 = stage.Implementations(asm.Stages())

	tables8  tables[uint8]
	tables16 tables[uint16]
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
func (t *tables[W]) wordsMethod(rule *Rule) *words.Method[W] {
	r := rule.recipeFor(recipe.Class{KeyBits: 8 * raw.Size[W]()})
	return words.NewMethod(r, t.of(&r))
}

// resolve turns the rules for the keys of one size into methods.
func (t *tables[W]) resolve(rules map[recipe.Class][]Rule) *methods[W] {
	m, keyBits := &methods[W]{}, 8*raw.Size[W]()
	for kind := range order.Kinds {
		m.ascending[kind] = order.CodeOf[W](kind)
		m.descending[kind] = m.ascending[kind].Reversed()
		m.ties[kind] = m.ascending[kind].Ties()
	}
	for _, rule := range rules[recipe.Class{KeyBits: keyBits}] {
		m.alone = append(m.alone, sized[*words.Method[W]]{rule.MinKeys, t.wordsMethod(&rule)})
		if keyBits < 32 {
			m.widened = append(m.widened, sized[*words.Method[uint32]]{rule.MinKeys, tables32.wordsMethod(&rule)})
		}
	}
	for _, rule := range rules[recipe.Class{KeyBits: keyBits, Payload: true}] {
		r := rule.Recipe()
		method := rows.NewMethod(r, t.of(&r), tables32.wordsMethod(&rule), tables64.wordsMethod(&rule))
		m.carrying = append(m.carrying, sized[*rows.Method[W]]{rule.MinKeys, method})
	}
	return m
}

func (p *Plan) resolve() {
	p.words64 = tables64.resolve(p.rules)
	p.widths = [...]width{tables8.resolve(p.rules), tables16.resolve(p.rules), tables32.resolve(p.rules), p.words64}
}
