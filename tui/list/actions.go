package list

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"baton/internal/text"
	"baton/tui/ui"
)

// Typing implements ui.Typist.
func (l *List) Typing() *ui.Input {
	if l.typing {
		return l.filter
	}
	return nil
}

// Motions are the keys that move the selection.
func (l *List) Motions() []ui.Action {
	return append(l.cursor.Actions(len(l.shown)), ui.Numbers("Pick a numbered row", func(n int) tea.Cmd {
		l.cursor.Pick(n, len(l.shown))
		return nil
	})...)
}

// FilterActions are the keys while the filter is being typed.
func (l *List) FilterActions() []ui.Action {
	return append([]ui.Action{
		{Key: ui.Keys("enter", "Keep the filter"), Hint: "keep", Run: ui.Do(func() { l.typing = false })},
		{Key: ui.Keys("esc", "Clear the filter"), Hint: "clear", Run: ui.Do(l.clearFilter)},
		l.scopeAction(),
	}, l.Motions()...)
}

// Actions are the keys that choose what the list shows.
func (l *List) Actions() []ui.Action {
	return []ui.Action{
		{Key: ui.Keys("/", "Filter the list"), Hint: "filter", Run: ui.Do(func() { l.typing = true })},
		l.scopeAction(),
		{Key: ui.Keys("space", "Show or hide sub-agents"), Hint: "sub-agents", Blocked: l.childless, Run: ui.Do(l.toggleChildren)},
		{Key: ui.Keys("T", "Show one tool"), Run: l.chooseTool},
		{Key: ui.Keys("S", "Sort: time, tokens, project"), Run: ui.Do(l.cycleOrder)},
		{Key: ui.Keys("v", "Mark several for t, c, p or s"), Blocked: l.Empty, Run: ui.Do(l.toggleMark)},
	}
}

func (l *List) scopeAction() ui.Action { return ui.ScopeAction(l.shell, &l.scope, ui.Do(l.rebuild)) }

// Query is the filter's text.
func (l *List) Query() string { return l.filter.Value() }

// Empty is the reason why an action on a session cannot be done, or "".
func (l *List) Empty() string { return ui.Unless(l.Current() != nil, "No session is selected.") }

// Back undoes the narrowest of the filter, the marks and the tool, and reports whether there was one.
func (l *List) Back() bool {
	switch {
	case l.filter.Value() != "":
		l.clearFilter()
	case len(l.marked) > 0:
		l.Unmark()
	case l.tool != "":
		l.tool = ""
		l.rebuild()
	default:
		return false
	}
	return true
}

// Unmark takes all marks away.
func (l *List) Unmark() { l.marked = nil }

func (l *List) clearFilter() {
	l.typing = false
	l.filter.Set("")
	l.rebuild()
}

func (l *List) childless() string {
	row := l.Current()
	return ui.Unless(row != nil && (row.parent != "" || len(l.catalog.children[row.Key]) > 0), "This session has no sub-agents.")
}

// toggleChildren folds the parent when the selected sub-agent has none of its own.
func (l *List) toggleChildren() {
	row := l.Current()
	if len(l.catalog.children[row.Key]) == 0 {
		row = l.parent(row)
		l.seek(row.Key)
	}
	if l.expanded[row.Key] {
		delete(l.expanded, row.Key)
	} else {
		l.expanded[row.Key] = true
	}
	l.rebuild()
}

func (l *List) cycleOrder() {
	l.order = (l.order + 1) % orders
	l.refilter()
}

func (l *List) toggleMark() {
	if at := slices.Index(l.marked, l.Current().Key); at >= 0 {
		l.marked = slices.Delete(l.marked, at, at+1)
	} else {
		l.marked = append(l.marked, l.Current().Key)
	}
	l.cursor.Move(1, len(l.shown))
}

func (l *List) chooseTool() tea.Cmd {
	counts, ids := map[string]int{}, []string{""}
	for _, row := range l.catalog.sorted[byTime] {
		if l.covers(row) {
			if counts[row.Tool]++; counts[row.Tool] == 1 {
				ids = append(ids, row.Tool)
			}
		}
	}
	counts[""] = l.inScope
	choices := make([]ui.Choice, len(ids))
	for i, id := range ids {
		tool, ink := l.shell.Tool(id)
		choices[i] = ui.Choice{Label: tool.Name, Ink: ink, Note: l.shell.Theme.Faint.Render(text.Comma(counts[id])), Run: ui.Do(func() {
			l.tool = id
			l.rebuild()
		})}
	}
	choices[0].Label, choices[0].Ink = "All tools", ""
	return l.shell.Menu("Show one tool", choices, max(0, slices.Index(ids, l.tool)))
}

// Pick selects the row at a line of the box, and reports whether it was already selected.
func (l *List) Pick(y int) bool { return l.cursor.Pick(y-2, len(l.shown)) }
