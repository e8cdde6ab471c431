// Package tui is the dashboard. It has one Bubble Tea model; its components are the packages below it.
//
// A feature is a ui.Modal in a package of its own, and a line in actions.go.
package tui

import (
	"context"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/muesli/termenv"

	"baton/internal/app"
	"baton/tui/detail"
	"baton/tui/list"
	"baton/tui/theme"
	"baton/tui/ui"
)

// Options describes the terminal.
type Options struct {
	Width, Height int
	Dark          bool
	Profile       termenv.Profile
}

// Dashboard is the model.
type Dashboard struct {
	shell  *ui.Shell
	list   *list.List
	detail *detail.Pane
	feed   feed
	keys   keyboard
	layout layout

	options     Options
	background  backgroundAnswer
	described   *list.Row // what the detail pane shows
	undo        func() tea.Cmd
	beating     bool
	scannedOnce chan struct{}
	frame       string // as last drawn, or "" when something has changed since
}

// New makes the dashboard, with the newest sessions of the index in it.
func New(ctx context.Context, a *app.App, o Options) (*Dashboard, error) {
	shell := ui.NewShell(ctx, a, theme.New(o.Dark, o.Profile))
	d := &Dashboard{shell: shell, list: list.New(shell), detail: detail.New(shell), options: o, scannedOnce: make(chan struct{}), feed: feed{repo: shell.Repo, opening: true}}
	first, err := d.feed.firstPage(ctx, a)
	if err != nil {
		return nil, err
	}
	d.show(first)
	return d, nil
}

// Init implements tea.Model.
func (d *Dashboard) Init() tea.Cmd {
	return tea.Batch(d.follow(), d.sync(), d.scan(scanOnOpen), ui.After(clockInterval, d.tick), d.animate())
}

// Update implements tea.Model.
func (d *Dashboard) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case tea.KeyMsg:
		cmd = d.onInput(msg)
	case tea.MouseMsg:
		cmd = d.onMouse(msg)
	case tea.WindowSizeMsg:
		d.options.Width, d.options.Height = msg.Width, msg.Height
	case ui.FilesChanged:
		cmd = d.scan(scanOnChange)
	case ui.Step:
		cmd = tea.Batch(msg(), d.replay())
	case ui.Launch:
		cmd = d.launch(msg)
	case ui.Returned:
		cmd = d.takeBack(msg)
	case ui.Work:
		return d, func() tea.Msg { return msg() }
	case ui.Timer:
		return d, tea.Tick(msg.Delay, func(time.Time) tea.Msg { return msg.Step })
	}
	d.frame = ""
	return d, tea.Batch(cmd, d.follow(), d.animate())
}

// follow keeps the detail pane on the selected session.
func (d *Dashboard) follow() tea.Cmd {
	row := d.list.Current()
	if row == d.described || d.layout.noDetail {
		return nil
	}
	if d.described = row; row == nil {
		d.detail.Clear()
		return nil
	}
	return d.detail.Show(row.Tool, row.ID)
}

// animate beats while there are jobs, and only then. A beat also shows what a scan has added,
// less often as the list grows, since that costs more.
func (d *Dashboard) animate() tea.Cmd {
	const beat, rowsPerBeat = 80 * time.Millisecond, 5000
	if d.beating || len(d.shell.Jobs) == 0 {
		return nil
	}
	d.beating = true
	return ui.After(beat, func() tea.Cmd {
		d.beating = false
		if d.shell.Beat++; len(d.shell.Jobs) == 0 || d.shell.Beat%(1+d.list.Len()/rowsPerBeat) != 0 {
			return nil
		}
		return d.sync()
	})
}
