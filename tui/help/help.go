// Package help lists keys: as the help, the footer and the palette.
package help

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"baton/tui/draw"
	"baton/tui/theme"
	"baton/tui/ui"
)

const (
	columnWidth = 48
	narrowest   = 36
	columnGap   = 3
	keyWidth    = 15
)

// Title is that of the help.
const Title = "Help"

// Group is actions that belong together.
type Group struct {
	Name    string
	Actions []ui.Action
}

// New makes the help for the given groups, in as many columns as fit, up to three.
func New(s *ui.Shell, groups []Group, legend []string) ui.Modal {
	count := min(len(groups), 3)
	return ui.NewPage(s, Title, count*(columnWidth+columnGap)-columnGap+draw.BoxColumns, func(width int) []string {
		count := max(1, (width+columnGap)/(narrowest+columnGap))
		each := (width+columnGap)/count - columnGap
		columns := make([][]string, count)
		add := func(lines []string) {
			shortest := 0
			for i := range columns {
				if len(columns[i]) < len(columns[shortest]) {
					shortest = i
				}
			}
			columns[shortest] = append(append(columns[shortest], ""), lines...)
		}
		for _, group := range groups {
			add(groupLines(s.Theme, group, each))
		}
		if len(legend) > 0 {
			add(append([]string{draw.Rule(s.Theme, "Marks", each)}, legend...))
		}
		lines := columns[0]
		for i, column := range columns[1:] {
			lines = draw.Beside(lines, (i+1)*(each+columnGap), column)
		}
		return append(lines, "")
	})
}

func groupLines(t *theme.Theme, group Group, width int) []string {
	lines, widest := []string{draw.Rule(t, group.Name, width)}, 0
	for _, action := range group.Actions {
		widest = min(max(widest, draw.Width(action.Key.Help().Key)), keyWidth)
	}
	for _, action := range group.Actions {
		if !action.Listed() {
			continue
		}
		keys, ink := t.Key, theme.Ink("")
		if action.Reason() != "" {
			keys, ink = t.Faint, t.Faint
		}
		help := action.Key.Help()
		lines = append(lines, draw.Hang(draw.Fit(keys.Render(help.Key), widest+2), draw.Paragraph(help.Desc, ink, width-widest-2, 0))...)
	}
	return lines
}

// Hint is a key in the footer.
type Hint struct {
	Action ui.Action
	Text   string
}

// Footer lists the hints of the actions that work now, as many as fit. Those of pinned always do.
func Footer(t *theme.Theme, actions, pinned []ui.Action, width int) []Hint {
	fitting := func(actions []ui.Action) (hints []Hint) {
		for _, a := range actions {
			if a.Hint == "" || a.Reason() != "" {
				continue
			}
			first, _, _ := strings.Cut(a.Key.Help().Key, " ")
			text := " " + t.Key.Render(first) + " " + t.Muted.Render(a.Hint) + " "
			if draw.Width(text) > width {
				break
			}
			hints, width = append(hints, Hint{a, text}), width-draw.Width(text)
		}
		return hints
	}
	end := fitting(pinned)
	return append(fitting(actions), end...)
}

// Choices turns actions into the lines of the palette.
func Choices(s *ui.Shell, groups []Group) []ui.Choice {
	var choices []ui.Choice
	for _, group := range groups {
		for _, action := range group.Actions {
			if help := action.Key.Help(); !action.Motion {
				// What was possible when the palette opened may not be by now.
				run := func() tea.Cmd { return s.Perform(action) }
				choices = append(choices, ui.Choice{Label: help.Desc, Note: s.Theme.Key.Render(help.Key), Reason: action.Reason(), Run: run})
			}
		}
	}
	return choices
}
