package memory

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"baton/tui/markdown"
	"baton/tui/panel"
	"baton/tui/ui"
)

func (m *Modal) export() tea.Cmd {
	s, from := m.shell, m.source
	return ui.Start(s, "Exporting", func(ctx context.Context, _ *ui.Job) (string, error) { return from.open().Export(ctx) }, func(text string) tea.Cmd {
		return s.Open(newExport(s, from, text))
	})
}

func newExport(s *ui.Shell, from source, text string) ui.Modal {
	var page *ui.Page
	save := func() tea.Cmd {
		form := ui.Form{
			Title: "Save the export", About: "A file in the project. It keeps what it has; only an earlier export in it is replaced.", Verb: "save",
			Fields: []ui.Field{{Label: "File", Value: "AGENTS.md"}},
		}
		return ui.Ask(s, form, func(_ context.Context, values []string) (string, error) {
			return from.open().SaveExport(values[0], text)
		}, func(path string) tea.Cmd {
			s.Close(page)
			return s.Toast("Saved in " + s.Path(path))
		})
	}
	page = panel.NewPage(s, "Export", panel.Wide, func(width int) []string { return markdown.Render(s.Theme, text, width) },
		ui.Action{Key: ui.Keys("enter y", "Copy the Markdown"), Hint: "copy", Run: func() tea.Cmd {
			s.Close(page)
			return s.Copy("the export", text)
		}},
		ui.Action{Key: ui.Keys("w", "Save it in a file, such as AGENTS.md or CLAUDE.md"), Hint: "save in a file", Run: save})
	return page
}
