package list

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"baton/internal/app"
	"baton/internal/text"
	"baton/readers/session"
	"baton/tui/draw"
	"baton/tui/theme"
	"baton/tui/ui"
)

const (
	toolWidth   = 8
	ageWidth    = 4
	tokensWidth = 6
)

// The marks of a row.
const (
	markLive    = "●"
	markLimited = "◷"
	markPassed  = "→"
	markArrived = "←"
	markGone    = "†"
	markChosen  = "✓"
)

// Legend explains the marks.
func Legend(t *theme.Theme) []string {
	return []string{
		t.Good.Render(markLive) + "  An agent is working in it",
		t.Warn.Render(markLimited) + "  Rate-limited, with the reset time",
		t.Faint.Render(markPassed) + "  Transferred to that tool",
		t.Faint.Render(markArrived) + "  Came from that tool",
		t.Muted.Render(markGone) + "  Deleted by its tool; baton has a copy",
		t.Faint.Render("▸") + "  Has sub-agents",
	}
}

// columns is the widths that depend on the room. A column of 0 is left out.
type columns struct{ title, project, branch, tokens int }

func (l *List) columns(width int) columns {
	c := columns{title: width - 1 - 2 - toolWidth - 3 - 1 - ageWidth - 1}
	if c.title > 28 {
		c.tokens = tokensWidth + 1
	}
	if c.title > 44 && l.scope == "" {
		c.project = min(22, c.title/5+2)
	}
	if c.title -= c.tokens + c.project; c.title > 70 {
		c.branch = min(28, c.title/4+2)
	}
	c.title -= c.branch
	return c
}

// View draws the list. blank is what to say when there are no sessions at all.
func (l *List) View(width, height int, blank []string) []string {
	t, inner, rows := l.shell.Theme, width-2, height-draw.BoxRows-1
	c, words := l.columns(inner), l.filter.Words()
	lines := []string{l.heading(c, inner)}
	first, end := l.cursor.Window(rows, len(l.shown))
	for i := first; i < end; i++ {
		lines = append(lines, draw.Row(t, l.line(i, c, words), inner, i == l.cursor.At))
	}
	if l.Len() == 0 {
		lines = draw.Centre(blank, inner, rows+1)
	} else if len(l.shown) == 0 {
		lines = append(lines, draw.Centre(l.nothing(), inner, rows)...)
	}
	box := draw.Box{Title: "All projects", Note: l.note(), Foot: l.count(), Lines: lines, Width: width, Height: height, Flush: true}
	if box.Focused, box.Thumb = true, l.cursor.Thumb(len(l.shown)); l.scope != "" {
		box.Title = "This project: " + ui.ScopeName(l.scope)
	}
	return box.Render(t)
}

func (l *List) heading(c columns, width int) string {
	t := l.shell.Theme
	switch {
	case l.typing:
		return t.Key.Render(" / ") + l.filter.View(t, width-4)
	case l.filter.Value() != "":
		return draw.Between(t.Key.Render(" / ")+l.filter.Value(), t.Faint.Render("esc clears "), width)
	}
	return t.Faint.Render("   " + draw.Fit("TOOL", toolWidth+3) + draw.Fit("TITLE", c.title) + draw.Fit("  PROJECT", c.project) + draw.Fit("  BRANCH", c.branch) +
		draw.Right("AGE", ageWidth+1) + draw.Right("TOKENS", c.tokens))
}

func (l *List) note() string {
	t := l.shell.Theme
	tool, ink := l.shell.Tool(l.tool)
	var marked string
	if len(l.marked) > 0 {
		marked = t.Title.Render(fmt.Sprintf("%s %d marked", markChosen, len(l.marked)))
	}
	return draw.Join(t, marked, ink.Render(tool.Name), t.Faint.Render(l.order.String()))
}

func (l *List) count() string {
	t, total := l.shell.Theme, text.Comma(l.inScope)
	var others string
	if l.filter.Value() == "" && l.tool == "" {
		return t.Faint.Render(strings.Replace(text.Plural(l.inScope, "session"), strconv.Itoa(l.inScope), total, 1))
	} else if l.elsewhere > 0 {
		others = t.Faint.Render(text.Comma(l.elsewhere) + " in other projects")
	}
	return draw.Join(t, others, t.Title.Render(text.Comma(l.matched))+t.Muted.Render("/"+total))
}

func (l *List) nothing() []string {
	t := l.shell.Theme
	lines, search := []string{t.Strong.Render("No session matches."), ""}, "f"
	offer := func(key, result string) { lines = append(lines, t.Key.Render(draw.Fit(key, 8))+result) }
	if l.typing {
		search = "ctrl+f"
	}
	if l.inScope == 0 {
		lines[0] = t.Strong.Render("No session has run in this project.")
	} else {
		offer("esc", "clears the filter")
		offer(search, "searches inside transcripts")
	}
	if l.elsewhere > 0 {
		offer("tab", "shows "+text.Comma(l.elsewhere)+" in other projects")
	}
	return lines
}

func (l *List) line(at int, c columns, words []string) string {
	t, row := l.shell.Theme, l.shown[at]
	lead := " "
	if n := at - l.cursor.Top; slices.Contains(l.marked, row.Key) {
		lead = t.Title.Render(markChosen)
	} else if n < ui.Numbered {
		lead = t.Faint.Render(strconv.Itoa(n + 1))
	}
	tool, ink := l.shell.Tool(row.Tool)
	if row.parent != "" {
		tool.Label = ""
	}
	tokens := "-"
	if row.tokens > 0 {
		tokens = text.Count(row.tokens)
	}
	mark, badge := l.marks(row)
	project := draw.Highlight(t.Muted.Render(row.projectName), words, t.Match)
	branch := draw.Highlight(t.Faint.Render(draw.Line(row.branch)), words, t.Match)
	return lead + " " + ink.Render(draw.Fit(tool.Label, toolWidth)) + " " + mark + " " + draw.Between(l.title(at, words), badge, c.title) +
		draw.Fit("  "+project, c.project) + draw.Fit("  "+branch, c.branch) +
		t.Muted.Render(draw.Right(l.shell.Ago(row.time()), ageWidth+1)) + t.Muted.Render(draw.Right(tokens, c.tokens))
}

// marks gives the most urgent mark for the column before the title, and the rest for after it.
func (l *List) marks(row *Row) (mark, badge string) {
	t, now, info := l.shell.Theme, l.shell.App.Now(), row.Info()
	var marks, notes []string
	if info.Stop.Reason == session.RateLimited {
		marks = append(marks, t.Warn.Render(markLimited))
		if _, until, found := strings.Cut(app.StopText(&info, now), " "); found {
			notes = append(notes, t.Warn.Render(until))
		}
	}
	if l.Running.Live(&info, now) {
		marks = append(marks, t.Good.Render(markLive))
	}
	if chain := l.Passed[info.Key()]; len(chain) > 0 && !chain[len(chain)-1].Current {
		next, ink := l.shell.Tool(chain[slices.IndexFunc(chain, func(step app.ChainStep) bool { return step.Current })+1].Tool)
		notes = append(notes, t.Faint.Render(markPassed+" ")+ink.Render(next.Label))
	} else if len(chain) > 1 {
		previous, ink := l.shell.Tool(chain[len(chain)-2].Tool)
		notes = append(notes, t.Faint.Render(markArrived+" ")+ink.Render(previous.Label))
	}
	if row.gone {
		marks = append(marks, t.Muted.Render(markGone))
	}
	if n := len(l.catalog.children[row.Key]); n > 0 && l.expanded[row.Key] {
		notes = append(notes, t.Faint.Render("▾"+strconv.Itoa(n)))
	} else if n > 0 {
		notes = append(notes, t.Faint.Render("▸"+strconv.Itoa(n)))
	}
	if len(marks) == 0 {
		marks = []string{" "}
	}
	return marks[0], strings.Join(append(marks[1:], notes...), " ")
}

func (l *List) title(at int, words []string) string {
	t, row := l.shell.Theme, l.shown[at]
	title, ink := row.title(), theme.Ink("")
	switch {
	case title == "":
		title, ink = "Untitled", t.Faint
	case at == l.cursor.At:
		ink = t.Strong
	case row.gone || row.parent != "":
		ink = t.Muted
	}
	title = ink.Render(title)
	for tag := range strings.FieldsSeq(row.tags) {
		title += " " + t.Literal.Render("#"+tag)
	}
	return t.Faint.Render(l.branches(row)) + draw.Highlight(title, words, t.Match)
}

// branches draws a sub-agent's place in its tree.
func (l *List) branches(row *Row) string {
	var lines string
	for middle, last := "├ ", "└ "; row.parent != ""; middle, last = "│ ", "  " {
		parent := l.parent(row)
		if siblings := l.catalog.children[parent.Key]; siblings[len(siblings)-1] == row {
			lines = last + lines
		} else {
			lines = middle + lines
		}
		row = parent
	}
	return lines
}
