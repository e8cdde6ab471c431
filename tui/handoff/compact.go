package handoff

import (
	"context"
	"errors"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"baton/compactor"
	"baton/internal/app"
	"baton/internal/text"
	"baton/storage"
	"baton/tui/draw"
	"baton/tui/ui"
)

// Compact is the modal that shapes a handoff, to copy or save it.
type Compact struct {
	draft
	side int
	rows []int // the strategy on each line of the side
}

// NewCompact makes the modal.
func NewCompact(s *ui.Shell, source Source) *Compact {
	c := &Compact{draft: draft{shell: s, source: source, request: source.request()}}
	c.changed = c.Init
	return c
}

// Title implements ui.Modal.
func (c *Compact) Title() string { return "Compact" }

// Init implements ui.Modal.
func (c *Compact) Init() tea.Cmd {
	a, request, edited := c.shell.App, c.request, c.edited
	return ui.Try(c.shell, &c.slot, func(ctx context.Context) (app.Handoff, error) {
		if edited == "" {
			return a.Handoff(ctx, request)
		}
		edited = a.Clean(edited)
		return app.Handoff{Text: edited, Tokens: text.Tokens(edited)}, nil
	}, func(h app.Handoff, err error) tea.Cmd {
		c.preview.set(h.Text, h.Tokens, 0, err)
		return nil
	})
}

// Actions implements ui.Modal.
func (c *Compact) Actions() []ui.Action {
	return slices.Concat([]ui.Action{
		{Key: ui.Keys("enter y p", "Copy the handoff"), Hint: "copy", Run: func() tea.Cmd {
			c.shell.Close(c)
			return c.source.copy(c.shell, c.request, c.shell.App.Clean(c.edited))
		}},
		{Key: ui.Keys("w", "Save it under a name"), Hint: "save", Run: c.askName},
		{Key: ui.Keys("t", "Transfer it"), Hint: "transfer", Run: func() tea.Cmd {
			next := NewTransfer(c.shell, c.source)
			next.request, next.edited = c.request, c.edited
			next.request.Strategy = c.strategy()
			return c.shell.Open(next)
		}},
		{Key: ui.Keys("down j s tab", "Next strategy"), Motion: true, Run: func() tea.Cmd { return c.pick(c.at() + 1) }},
		{Key: ui.Keys("up k", "Previous strategy"), Motion: true, Run: func() tea.Cmd { return c.pick(c.at() - 1) }},
	}, c.actions())
}

func (c *Compact) at() int { return slices.Index(compactor.Strategies(), c.strategy()) }

func (c *Compact) pick(n int) tea.Cmd {
	all := compactor.Strategies()
	return c.reshape(func() { c.request.Strategy = all[(n+len(all))%len(all)] })
}

// Click implements ui.Clicker.
func (c *Compact) Click(x, y int) tea.Cmd {
	if x < c.side && y >= 1 && y <= len(c.rows) {
		return c.pick(c.rows[y-1])
	}
	return nil
}

func (c *Compact) askName() tea.Cmd {
	return c.shell.Prompt("Save", "A name for this handoff. `baton saved` lists them.", "", func(name string) tea.Cmd { return c.save(name, false) })
}

func (c *Compact) save(name string, replace bool) tea.Cmd {
	s, a, request, content := c.shell, c.shell.App, c.request, c.shell.App.Clean(c.edited)
	request.Dated = true
	return ui.Start(s, "Saving", func(ctx context.Context, _ *ui.Job) (taken bool, err error) {
		if content == "" {
			handoff, err := a.Handoff(ctx, request)
			if content = handoff.Text; err != nil {
				return false, err
			}
		}
		if err = a.SaveHandoff(ctx, name, content, request.Sessions, replace); errors.Is(err, storage.ErrNameTaken) {
			return true, nil
		}
		return false, err
	}, func(taken bool) tea.Cmd {
		if taken {
			return s.Confirm("Replace it?", "A handoff is already saved as “"+name+"”.", func() tea.Cmd { return c.save(name, true) })
		}
		return s.Toast("Saved as “" + name + "”.")
	})
}

// View implements ui.Modal.
func (c *Compact) View(width, height int) []string {
	t := c.shell.Theme
	c.side = sideOf(width)
	lines := c.strategies(true)
	if len(lines)-1 > height-draw.BoxRows {
		lines = c.strategies(false)
	}
	end, _ := slices.BinarySearch(c.rows, c.at()+1)
	hidden := min(slices.Index(c.rows, c.at()), max(0, end-1-(height-draw.BoxRows)))
	c.rows = c.rows[hidden:]
	side := draw.Box{Title: "Strategy", Lines: lines[hidden:], Width: c.side, Height: height, Focused: true, Flush: true}.Render(t)
	inner := width - c.side - draw.BoxColumns
	return draw.Beside(side, c.side, c.main(draw.Box{Width: width - c.side, Height: height}, []string{c.budgetLine(inner), c.goalLine(inner)}, nil))
}

// strategies draws the choices, and notes which each line belongs to. Without room to describe all it describes the chosen one.
func (c *Compact) strategies(describeAll bool) (lines []string) {
	t := c.shell.Theme
	c.rows = nil
	for n, strategy := range compactor.Strategies() {
		own := []string{t.Strong.Render(string(strategy))}
		if describeAll || n == c.at() {
			own = append(own, draw.Paragraph(strategy.Description(), t.Muted, c.side-4, 0)...)
		}
		for _, line := range own {
			lines, c.rows = append(lines, draw.Row(t, line, c.side-2, n == c.at())), append(c.rows, n)
		}
		lines, c.rows = append(lines, ""), append(c.rows, n)
	}
	return lines
}
