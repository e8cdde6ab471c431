// Package search is the modal that searches inside every transcript.
package search

import (
	"cmp"
	"context"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"baton/internal/app"
	"baton/internal/text"
	"baton/storage"
	"baton/tui/draw"
	"baton/tui/transcript"
	"baton/tui/ui"
)

const (
	// Each hit is its session, its snippet and a gap.
	hitLines = 3
	// So many hits are asked for at first, and as many again whenever the selection nears their end.
	batch      = 30
	labelWidth = 11
)

// Modal is the search.
type Modal struct {
	shell  *ui.Shell
	input  *ui.Input
	slot   ui.Slot
	cursor ui.Cursor
	hits   []app.Hit
	err    error
	limit  int

	project string // the one to keep to, or ""
	role    int    // in app.Roles, from 1; 0 is all
	open    bool   // enter was pressed before the answer came
}

// New makes the modal, which starts with the given words.
func New(s *ui.Shell, query string) *Modal {
	m := &Modal{shell: s}
	m.input = ui.NewInput(`words, "a phrase" or prefix*`, m.Init)
	m.input.Set(query)
	return m
}

// Title implements ui.Modal.
func (m *Modal) Title() string { return "Search" }

// Typing implements ui.Typist.
func (m *Modal) Typing() *ui.Input { return m.input }

// Close implements ui.Closer.
func (m *Modal) Close() { m.slot.Cancel() }

// Init implements ui.Modal.
func (m *Modal) Init() tea.Cmd {
	m.cursor.At, m.limit, m.open = 0, batch, false
	return m.search()
}

func (m *Modal) search() tea.Cmd {
	a := m.shell.App
	request := app.SearchRequest{Query: m.input.Value(), Typing: true, Filter: storage.Filter{Project: m.project, Limit: m.limit}}
	if m.role > 0 {
		request.Roles = app.Roles()[m.role-1 : m.role]
	}
	if strings.TrimSpace(request.Query) == "" {
		m.slot.Cancel()
		m.hits, m.err = nil, nil
		return nil
	}
	return ui.Try(m.shell, &m.slot, func(ctx context.Context) ([]app.Hit, error) { return a.Search(ctx, request) }, func(hits []app.Hit, err error) tea.Cmd {
		m.hits, m.err = hits, err
		if m.cursor.Move(0, len(hits)); m.open {
			return m.read()
		}
		return nil
	})
}

// Actions implements ui.Modal.
func (m *Modal) Actions() []ui.Action {
	scope := ui.ScopeAction(m.shell, &m.project, m.Init)
	return append([]ui.Action{
		{Key: ui.Keys("enter", "Read the transcript at the hit"), Hint: "read", Run: m.read, Blocked: func() string {
			return ui.Unless(len(m.hits) > 0 || m.slot.Busy(), "There is no hit.")
		}},
		scope,
		{Key: ui.Keys("ctrl+r", "Only what you, the agent, a command or its output said"), Hint: "role", Run: func() tea.Cmd {
			m.role = (m.role + 1) % (len(app.Roles()) + 1)
			return m.Init()
		}},
	}, ui.Motions(m.cursor.Page, m.move)...)
}

func (m *Modal) move(by int) tea.Cmd {
	if m.cursor.Move(by, len(m.hits)); len(m.hits) < m.limit || m.cursor.At+m.cursor.Page < len(m.hits) {
		return nil
	}
	m.limit *= 2
	return m.search()
}

func (m *Modal) read() tea.Cmd {
	if m.open = m.slot.Busy() && m.limit == batch; m.open || len(m.hits) == 0 {
		return nil
	}
	hit := m.hits[m.cursor.At]
	start := transcript.Start{Seq: hit.Seq}
	if len(hit.Matches) > 0 {
		longest := slices.MaxFunc(hit.Matches, func(a, b app.Span) int { return (a.End - a.Start) - (b.End - b.Start) })
		start.Find = hit.Snippet[longest.Start:longest.End]
	}
	return m.shell.Open(transcript.New(m.shell, hit.Session, start))
}

// Click implements ui.Clicker.
func (m *Modal) Click(_, y int) tea.Cmd {
	if y >= 3 && m.cursor.Pick((y-3)/hitLines, len(m.hits)) {
		return m.read()
	}
	return nil
}

// View implements ui.Modal.
func (m *Modal) View(width, height int) []string {
	t, inner, rows := m.shell.Theme, width-2, height-draw.BoxRows-2
	box := draw.Box{Title: "Search every transcript", Note: m.note(), Width: width, Height: height, Focused: true, Flush: true}
	box.Lines = []string{t.Accent.Render(" › ") + m.input.View(t, inner-4), draw.Rule(t, "", inner)}
	first, end := m.cursor.Window((rows+1)/hitLines, len(m.hits))
	for i := first; i < end; i++ {
		selected := i == m.cursor.At
		box.Lines = append(box.Lines, draw.Row(t, m.heading(&m.hits[i], inner-2), inner, selected), draw.Row(t, m.snippet(&m.hits[i], inner-2), inner, selected), "")
	}
	if box.Thumb = m.cursor.Thumb(len(m.hits)); len(m.hits) == 0 {
		box.Lines = append(box.Lines, draw.Centre(m.blank(inner-4), inner, rows)...)
	} else if box.Foot = t.Muted.Render(text.Plural(len(m.hits), "session")); len(m.hits) == m.limit {
		box.Foot = t.Muted.Render("the best " + text.Plural(len(m.hits), "session"))
	}
	if m.slot.Slow() {
		box.Foot = t.Faint.Render("Searching…")
	}
	return box.Render(t)
}

func (m *Modal) note() string {
	t, role := m.shell.Theme, ""
	if m.role > 0 {
		role = t.Info.Render(app.Roles()[m.role-1] + " only")
	}
	return draw.Join(t, role, t.Faint.Render(ui.ScopeName(m.project)))
}

func (m *Modal) blank(width int) []string {
	t := m.shell.Theme
	switch {
	case m.err != nil:
		return draw.Paragraph(m.shell.App.Clean(app.Explain(m.err)), t.Bad, width, 0)
	case m.slot.Busy():
		return nil
	case strings.TrimSpace(m.input.Value()) != "":
		return draw.Paragraph("No transcript in "+ui.ScopeName(m.project)+" has all of these words.", t.Muted, width, 0)
	}
	return draw.Paragraph("Prompts, replies, commands, diffs and tool output are searched as you type.", t.Faint, width, 0)
}

func (m *Modal) heading(hit *app.Hit, width int) string {
	t, info := m.shell.Theme, &hit.Session
	tool, ink := m.shell.Tool(info.Tool)
	where := draw.Join(t, t.Faint.Render(ui.Unless(info.Parent == "", "sub-agent")), t.Muted.Render(draw.Cut(draw.Line(app.ProjectName(info.Project)), width/4)), t.Muted.Render(m.shell.Ago(info.UpdatedAt)))
	return draw.Between(" "+ink.Render(draw.Fit(tool.Label, labelWidth))+t.Strong.Render(cmp.Or(info.DisplayTitle(), "Untitled")), where, width)
}

// snippet keeps the first match in sight, however narrow the window.
func (m *Modal) snippet(hit *app.Hit, width int) string {
	t, room := m.shell.Theme, width-labelWidth-1
	line, from := " "+t.Faint.Render(draw.Fit(hit.Role, labelWidth)), 0
	for i, match := range hit.Matches {
		before := hit.Snippet[from:match.Start]
		if i == 0 {
			before = draw.CutLeft(before, max(room/2, room-draw.Width(hit.Snippet[match.Start:])))
		}
		line += t.Muted.Render(before) + t.Match.Render(hit.Snippet[match.Start:match.End])
		from = match.End
	}
	return draw.Cut(line+t.Muted.Render(hit.Snippet[from:]), width)
}
