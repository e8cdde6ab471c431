package list

import (
	"cmp"
	"slices"
)

// Catalog is every session, with the main ones in each order. Keeping all three sorted
// spares a key the time that sorting takes.
type Catalog struct {
	byKey    map[Key]*Row
	children map[Key][]*Row
	sorted   [orders][]*Row
}

// NewCatalog arranges rows.
func NewCatalog(rows []*Row) *Catalog {
	c := &Catalog{byKey: make(map[Key]*Row, len(rows)), children: map[Key][]*Row{}}
	c.put(rows)
	return c
}

// put adds rows, or replaces those with the same keys.
func (c *Catalog) put(rows []*Row) {
	var added, replaced []*Row
	for _, row := range rows {
		old := c.byKey[row.Key]
		c.byKey[row.Key] = row
		if old != nil && old.parent == "" {
			replaced = append(replaced, old)
		} else if old != nil {
			parent := Key{old.Tool, old.parent}
			c.children[parent] = slices.DeleteFunc(c.children[parent], func(r *Row) bool { return r == old })
		}
		if parent := (Key{row.Tool, row.parent}); row.parent != "" {
			c.children[parent] = append(c.children[parent], row)
		} else {
			added = append(added, row)
		}
	}
	for o := range orders {
		c.sorted[o] = splice(c.sorted[o], replaced, added, o.compare)
	}
}

// splice takes some rows out of a sorted list and puts others in, with few comparisons.
func splice(sorted, out, in []*Row, compare func(a, b *Row) int) []*Row {
	var places []int
	for _, row := range out {
		if at, found := slices.BinarySearchFunc(sorted, row, compare); found {
			places = append(places, at)
		}
	}
	for _, at := range places {
		sorted[at] = nil
	}
	sorted = slices.DeleteFunc(sorted, func(r *Row) bool { return r == nil })
	merged := make([]*Row, 0, len(sorted)+len(in))
	for _, row := range slices.SortedFunc(slices.Values(in), compare) {
		at, _ := slices.BinarySearchFunc(sorted, row, compare)
		merged, sorted = append(append(merged, sorted[:at]...), row), sorted[at:]
	}
	return append(merged, sorted...)
}

type order int

const (
	byTime order = iota
	byTokens
	byProject
	orders
)

func (o order) String() string { return [orders]string{"newest first", "most tokens", "by project"}[o] }

func (o order) compare(a, b *Row) int {
	switch {
	case o == byTokens && a.tokens != b.tokens:
		return cmp.Compare(b.tokens, a.tokens)
	case o == byProject && a.setting != b.setting && a.project != b.project:
		return cmp.Or(cmp.Compare(a.projectOrder, b.projectOrder), cmp.Compare(a.project, b.project))
	case a.updated != b.updated:
		return cmp.Compare(b.updated, a.updated)
	}
	return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.Tool, b.Tool))
}
