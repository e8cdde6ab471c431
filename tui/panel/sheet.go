package panel

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"baton/tui/draw"
	"baton/tui/theme"
	"baton/tui/ui"
)

// Sheet is a pane of text that scrolls. It lays the text out once for each width.
type Sheet struct {
	ui.Pager
	Shell *ui.Shell
	Lines func(width int) []string
	// Blank, which may be nil, is shown when there are no lines.
	Blank func() Blank

	laid  []string
	width int
	theme *theme.Theme
}

// Redraw says that the text has changed.
func (s *Sheet) Redraw() { s.theme = nil }

// Click implements Pane.
func (s *Sheet) Click(_, _ int) tea.Cmd { return nil }

// Motions implements Pane.
func (s *Sheet) Motions() []ui.Action { return append(s.Actions(), s.scrolls()...) }

func (s *Sheet) scrolls() []ui.Action {
	by := func(keys, description string, direction int) ui.Action {
		return ui.Action{Key: ui.Keys(keys, description), Motion: true, Run: func() tea.Cmd { return s.Scroll(direction * max(1, s.Shown/2)) }}
	}
	return []ui.Action{by("J", "Scroll the details down", 1), by("K", "Scroll the details up", -1)}
}

// Layout is the whole text at a width.
func (s *Sheet) Layout(width int) []string {
	if s.theme != s.Shell.Theme || s.width != width {
		s.laid, s.theme, s.width = s.Lines(width), s.Shell.Theme, width
		for len(s.laid) > 0 && s.laid[len(s.laid)-1] == "" {
			s.laid = s.laid[:len(s.laid)-1]
		}
	}
	return s.laid
}

// View implements Pane.
func (s *Sheet) View(box draw.Box) []string {
	t, width, height := s.Shell.Theme, box.Width-draw.BoxColumns, box.Height-draw.BoxRows
	box.Lines = s.Window(s.Layout(width), height)
	if box.Thumb = s.Thumb; s.Total == 0 && s.Blank != nil {
		box.Lines = s.Blank().View(t, width, height)
	}
	return box.Render(t)
}

// The widths of a page.
const (
	Narrow = 76
	Wide   = 110
)

// NewPage makes a page of a text that does not change, with a margin above and below.
func NewPage(s *ui.Shell, title string, width int, lines func(width int) []string, actions ...ui.Action) *ui.Page {
	sheet := &Sheet{Shell: s, Lines: lines}
	return ui.NewPage(s, title, width, func(width int) []string { return slices.Concat([]string{""}, sheet.Layout(width), []string{""}) }, actions...)
}
