package tui

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"baton/readers/session"
	"baton/tui/analytics"
	"baton/tui/bundles"
	"baton/tui/handoff"
	"baton/tui/help"
	"baton/tui/memory"
	"baton/tui/search"
	"baton/tui/transcript"
	"baton/tui/turns"
	"baton/tui/ui"
)

// groups is the action table: every key of the list.
func (d *Dashboard) groups() []help.Group {
	return []help.Group{
		{Name: "Session", Actions: d.sessionActions()},
		{Name: "Views", Actions: d.viewActions()},
		{Name: "List", Actions: d.list.Actions()},
		{Name: "Organize", Actions: d.organizeActions()},
		{Name: "Move", Actions: slices.Concat(d.list.Motions(), d.detail.Actions())},
		{Name: "General", Actions: d.generalActions()},
	}
}

func (d *Dashboard) sessionActions() []ui.Action {
	s := d.shell
	source := func(infos []session.Info) handoff.Source { return handoff.Source{Sessions: infos, Taken: d.handedOff} }
	return []ui.Action{
		d.selected("enter", "Read the transcript", "read", func(info session.Info) tea.Cmd {
			return s.Open(transcript.New(s, info, transcript.Start{Loaded: d.detail.Loaded(&info)}))
		}),
		d.chosen("t", "Transfer to another tool", "transfer", func(infos []session.Info) tea.Cmd {
			return s.Open(handoff.NewTransfer(s, source(infos)))
		}),
		d.chosen("p", "Copy the handoff", "copy", func(infos []session.Info) tea.Cmd { return handoff.Copy(s, source(infos)) }),
		d.chosen("c", "Compact: shape, copy or save", "compact", func(infos []session.Info) tea.Cmd {
			return s.Open(handoff.NewCompact(s, source(infos)))
		}),
		d.selected("o", "Resume in its own tool", "resume", func(info session.Info) tea.Cmd { return handoff.Resume(s, info) }),
		d.chosen("s", "Summarize", "summarize", d.summarize),
		d.selected("x", "Tokens by turn", "", func(info session.Info) tea.Cmd { return s.Open(turns.New(s, info)) }),
		d.selected("y", "Copy the id", "", func(info session.Info) tea.Cmd { return s.Copy("the id", info.ID) }),
	}
}

// viewActions open the views that need no session.
func (d *Dashboard) viewActions() []ui.Action {
	return []ui.Action{
		d.searchAction("f"),
		d.opens("a", "Analytics", "analytics", analytics.New),
		d.opens("m", "Project memory", "memory", memory.New),
		d.opens("b", "Bundles and teams", "bundles", bundles.New),
		{Key: ui.Keys("!", "Scan warnings and folders"), Run: d.openScanReport},
		{Key: ui.Keys("i", "Show or hide the details"), Run: ui.Do(func() { d.layout.noDetail = !d.layout.noDetail })},
	}
}

func (d *Dashboard) searchAction(key string) ui.Action {
	return d.opens(key, "Search every transcript", "search", func(s *ui.Shell) ui.Modal { return search.New(s, d.list.Query()) })
}

// filterActions are the keys while the filter is being typed.
func (d *Dashboard) filterActions() []ui.Action {
	return append(d.list.FilterActions(), d.searchAction("ctrl+f"))
}

func (d *Dashboard) generalActions() []ui.Action {
	idle := func() string { return ui.Unless(d.visibleJob() != nil, "Nothing is running.") }
	return []ui.Action{
		{Key: ui.Keys("r", "Rescan"), Run: func() tea.Cmd { return d.scan(scanOnRequest) }},
		{Key: ui.Keys("X", "Cancel a scan or summary"), Hint: "cancel", Blocked: idle, Run: d.cancelJob},
		{Key: ui.Keys("esc", "Clear filter, marks or tool"), Run: ui.Do(d.back)},
		{Key: ui.Keys(":", "Command palette"), Run: d.openPalette},
		{Key: ui.Keys("?", "Help"), Hint: "help", Run: d.openHelp},
		{Key: ui.Keys("q ctrl+c", "Quit"), Hint: "quit", Run: func() tea.Cmd { return tea.Quit }},
	}
}

// modalActions work in every modal that does not bind their keys itself.
func (d *Dashboard) modalActions(top ui.Modal) []ui.Action {
	actions := []ui.Action{{Key: ui.Keys("esc q", "Go back"), Hint: "back", Run: ui.Do(func() { d.shell.Close(top) })}}
	if top.Title() == help.Title {
		return actions
	}
	return append(actions,
		ui.Action{Key: ui.Keys(":", "Command palette"), Run: d.openPalette},
		ui.Action{Key: ui.Keys("?", "Help"), Hint: "help", Run: d.openHelp})
}

func (d *Dashboard) currentGroups() []help.Group {
	if top := d.shell.Top(); top != nil {
		return []help.Group{{Name: top.Title(), Actions: slices.Concat(top.Actions(), d.modalActions(top))}}
	}
	return d.groups()
}
