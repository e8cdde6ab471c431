// Package list is the dashboard's list of sessions.
package list

import (
	"slices"
	"strings"
	"sync"
	"time"

	"baton/internal/app"
	"baton/tui/ui"
)

// List shows the catalog's sessions that fit the scope, the tool and the filter.
type List struct {
	// Running and Passed say which sessions are marked live and transferred.
	Running app.Running
	Passed  map[string]app.Chain

	shell   *ui.Shell
	catalog *Catalog

	scope    string // a project, or "" for all
	tool     string
	order    order
	filter   *ui.Input
	typing   bool
	expanded map[Key]bool
	marked   []Key

	shown  []*Row
	cursor ui.Cursor
	// Main sessions: those in the scope, those of them that match, and the matches outside it.
	inScope, matched, elsewhere int
}

// New makes an empty list.
func New(s *ui.Shell) *List {
	l := &List{shell: s, catalog: NewCatalog(nil), expanded: map[Key]bool{}}
	l.filter = ui.NewInput("title, path, branch or #tag", ui.Do(l.refilter))
	return l
}

// Replace shows another catalog.
func (l *List) Replace(c *Catalog) {
	l.catalog = c
	l.marked = slices.DeleteFunc(l.marked, func(key Key) bool { return c.byKey[key] == nil })
	l.rebuild()
}

// Put adds or updates sessions.
func (l *List) Put(rows []*Row) {
	if len(rows) > 0 {
		l.catalog.put(rows)
		l.rebuild()
	}
}

// Len counts all sessions, shown or not.
func (l *List) Len() int { return len(l.catalog.byKey) }

// Current is the selected row, or nil.
func (l *List) Current() *Row {
	if l.cursor.At < len(l.shown) {
		return l.shown[l.cursor.At]
	}
	return nil
}

// Chosen is the marked sessions, oldest first, or else the selected one.
func (l *List) Chosen() []Key {
	if row := l.Current(); len(l.marked) == 0 && row != nil {
		return []Key{row.Key}
	}
	return slices.SortedFunc(slices.Values(l.marked), func(a, b Key) int { return byTime.compare(l.catalog.byKey[b], l.catalog.byKey[a]) })
}

// OpenOn shows this project with the given session selected, or all projects when this one has no session.
func (l *List) OpenOn(latest Key) {
	if l.scope = l.shell.Repo.Project; !slices.ContainsFunc(l.catalog.sorted[byTime], l.covers) {
		l.scope = ""
	}
	l.refilter()
	l.seek(latest)
}

// FollowTransfer selects the session that the selected one has gone on in since a time, if there is one yet.
func (l *List) FollowTransfer(since time.Time) bool {
	row := l.Current()
	if row == nil {
		return false
	}
	info := row.Info()
	chain := l.Passed[info.Key()]
	return len(chain) > 0 && !chain[len(chain)-1].Time.Before(since) && l.seek(Key{chain[len(chain)-1].Tool, chain[len(chain)-1].ID})
}

func (l *List) covers(row *Row) bool { return l.scope == "" || row.project == l.scope }

func (l *List) seek(key Key) (found bool) {
	at := slices.Index(l.shown, l.catalog.byKey[key])
	if at >= 0 {
		l.cursor.At = at
	}
	return at >= 0
}

// refilter starts at the top of what fits now.
func (l *List) refilter() {
	l.shown, l.cursor.At = l.shown[:0], 0
	l.rebuild()
}

// rebuild keeps the selected session, and keeps it on its line unless the list is at its top.
func (l *List) rebuild() {
	selected, line := l.Current(), l.cursor.At-l.cursor.Top
	l.shown, l.inScope, l.matched, l.elsewhere = l.shown[:0], 0, 0, 0
	rows := l.catalog.sorted[l.order]
	for i, matches := range l.matchAll(rows) {
		row, inScope := rows[i], l.covers(rows[i])
		if inScope {
			l.inScope++
		}
		if matches && inScope {
			l.matched++
			l.show(row)
		} else if matches {
			l.elsewhere++
		}
	}
	if selected != nil {
		l.seek(selected.Key)
	}
	if l.cursor.Move(0, len(l.shown)); l.cursor.Top > 0 {
		l.cursor.Top = l.cursor.At - line
	}
}

// matchAll uses every core, so that a key's frame is on time in the longest list.
func (l *List) matchAll(rows []*Row) []bool {
	const share = 4096
	words, matched := l.filter.Words(), make([]bool, len(rows))
	var group sync.WaitGroup
	for first := 0; first < len(rows); first += share {
		group.Go(func() {
			for i := first; i < min(first+share, len(rows)); i++ {
				matched[i] = l.matches(rows[i], words)
			}
		})
	}
	group.Wait()
	return matched
}

func (l *List) matches(row *Row, words []string) bool {
	const shortestID = 8
	if l.tool != "" && row.Tool != l.tool {
		return false
	}
	for _, word := range words {
		isID := len(word) >= shortestID && strings.EqualFold(word, row.ID[:min(len(word), len(row.ID))])
		if !isID && !strings.Contains(row.keywords, word) && !containsFold(row.text, word) && word != row.Tool {
			return false
		}
	}
	return true
}

func (l *List) show(row *Row) {
	l.shown = append(l.shown, row)
	if len(l.expanded) == 0 || !l.expanded[row.Key] {
		return
	}
	children := l.catalog.children[row.Key]
	slices.SortFunc(children, func(a, b *Row) int { return byTime.compare(b, a) })
	for _, child := range children {
		l.show(child)
	}
}

func (l *List) parent(row *Row) *Row { return l.catalog.byKey[Key{row.Tool, row.parent}] }
