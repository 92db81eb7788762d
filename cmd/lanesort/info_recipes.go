package main

import (
	"fmt"
	"io"
	"maps"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/lanesort/lanesort/internal/machine/target"
	"github.com/lanesort/lanesort/internal/sorting/engine"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
	profiles "github.com/lanesort/lanesort/tuning-profiles"
)

// A recipeInfo is a rule in the format of a profile, with its defaults spelled out.
type recipeInfo struct {
	profiles.Rule
	ISA     string          `json:"isa"` // of the kernel
	changed map[string]bool // the stages and parameters that differ from their defaults
}

func describeRecipes() []recipeInfo {
	var all []recipeInfo
	for _, class := range recipe.Classes {
		for _, rule := range engine.Default().Rules(class) {
			all = append(all, describeRecipe(class, rule))
		}
	}
	return all
}

func describeRecipe(class recipe.Class, rule engine.Rule) recipeInfo {
	in := recipeInfo{
		Rule: profiles.Rule{
			KeyBits: class.KeyBits, Payload: class.Payload, MinKeys: rule.MinKeys, Kernel: rule.Kernel.Name,
			Stages: profiles.Stages{}, Params: profiles.Params{},
		},
		ISA: rule.Kernel.Target.Name, changed: map[string]bool{},
	}
	inUse, defaults := rule.Recipe(), recipe.Default(rule.Kernel, class, target.Host())
	for _, s := range recipe.Stages {
		in.Stages[s.Name], in.changed[s.Name] = inUse.Choice(s), inUse.Choice(s) != defaults.Choice(s)
	}
	for _, p := range recipe.Params {
		in.Params[p.Name], in.changed[p.Name] = inUse.Get(p), inUse.Get(p) != defaults.Get(p)
	}
	return in
}

// continues reports whether r would repeat the column of the rule before it.
func (r recipeInfo) continues(before recipeInfo) bool {
	return r.MinKeys > 0 && r.ISA == before.ISA && maps.Equal(r.Stages, before.Stages) && maps.Equal(r.Params, before.Params)
}

// marked returns the value of a stage or a parameter, with a star if a profile changed it.
func (r recipeInfo) marked(name, value string) string {
	if r.changed[name] {
		return value + "*"
	}
	return value
}

// printRecipes prints a table with a column for each recipe.
func printRecipes(w io.Writer, recipes []recipeInfo) error {
	var columns []recipeInfo
	for i, r := range recipes {
		if i == 0 || !r.continues(recipes[i-1]) {
			columns = append(columns, r)
		}
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	row := func(title string, cell func(recipeInfo) string) {
		cells := []string{title}
		for _, r := range columns {
			cells = append(cells, cell(r))
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	fmt.Fprintln(table, "\nrecipes (* differs from the default)")
	row("keys of", func(r recipeInfo) string { return fmt.Sprintf("%d bits", r.KeyBits) })
	row("with a payload", func(r recipeInfo) string { return yesOrNo(r.Payload) })
	row("from keys", func(r recipeInfo) string { return strconv.Itoa(r.MinKeys) })
	row("isa", func(r recipeInfo) string { return r.ISA })
	for _, s := range recipe.Stages {
		row(s.Name, func(r recipeInfo) string { return r.marked(s.Name, r.Stages[s.Name]) })
	}
	for _, p := range recipe.Params {
		row(p.Name, func(r recipeInfo) string { return r.marked(p.Name, strconv.Itoa(r.Params[p.Name])) })
	}
	return table.Flush()
}

func yesOrNo(yes bool) string {
	if yes {
		return "yes"
	}
	return "no"
}
