package handoff

import (
	"strconv"

	"baton/internal/text"
	"baton/tui/draw"
	"baton/tui/syntax"
	"baton/tui/ui"
)

// View implements ui.Modal.
func (m *Transfer) View(width, height int) []string {
	m.side = sideOf(width)
	box, inner := draw.Box{Width: width - m.side, Height: height}, width-m.side-draw.BoxColumns
	if len(m.targets) > 0 {
		tool, ink := m.shell.Tool(m.target().Tool.ID)
		box.Note = m.shell.Theme.Faint.Render("→ ") + (ink + m.shell.Theme.Strong).Render(tool.Name)
	}
	return draw.Beside(m.targetList(height), m.side, m.main(box, m.settings(inner), m.steps(inner)))
}

func (m *Transfer) targetList(height int) []string {
	t, inner := m.shell.Theme, m.side-2
	first, end := m.cursor.Window(height-draw.BoxRows, len(m.targets))
	var lines []string
	for i := first; i < end; i++ {
		tool, ink := m.shell.Tool(m.targets[i].Tool.ID)
		number, mark := " ", t.Good.Render("✓ ")
		if i-first < ui.Numbered {
			number = t.Faint.Render(strconv.Itoa(i - first + 1))
		}
		if !m.targets[i].Installed {
			ink, mark = t.Faint, ""
		}
		lines = append(lines, draw.Row(t, draw.Between(number+" "+ink.Render(tool.Name), mark, inner-1), inner, i == m.cursor.At))
	}
	return draw.Box{
		Title: "Target", Foot: t.Good.Render("✓") + t.Faint.Render(" installed"), Lines: lines,
		Width: m.side, Height: height, Focused: true, Flush: true, Thumb: m.cursor.Thumb(len(m.targets)),
	}.Render(t)
}

func (m *Transfer) settings(width int) []string {
	t, method, why, dir := m.shell.Theme, string(m.method), "", m.dir
	if p := m.plan; p != nil {
		method, why, dir = string(p.Method), p.Why, p.Dir
		if p.Method.NeedsSession() && m.into != nil {
			why = "into “" + m.into.DisplayTitle() + "”"
		} else if p.Method == m.method {
			why = p.Method.Description()
		}
	}
	return []string{
		m.setting("m", "Method", t.Strong.Render(method), why, width),
		m.setting("s", "Strategy", t.Strong.Render(string(m.strategy())), m.strategy().Description(), width),
		m.budgetLine(width),
		m.goalLine(width),
		m.setting("d", "Folder", draw.CutLeft(m.shell.Path(dir), width-labelWidth), "", width),
	}
}

// steps says all that executing will do.
func (m *Transfer) steps(width int) []string {
	t, p := m.shell.Theme, m.plan
	if p == nil {
		return nil
	}
	lines := []string{"", draw.Rule(t, "On enter", width)}
	for _, warning := range p.Warnings {
		lines = append(lines, draw.Hang(t.Warn.Render("! "), draw.Paragraph(draw.Line(warning), t.Warn, width-2, 0))...)
	}
	for _, file := range p.Files {
		lines = append(lines, draw.Hang(t.Faint.Render("writes "), draw.Break(m.shell.Path(file.Path), width-7))...)
	}
	if p.Copies {
		lines = append(lines, t.Faint.Render("copies ")+"the text to the clipboard")
	}
	command := p.ShortCommandLine()
	if m.exact {
		command = p.CommandLine()
	}
	if command != "" {
		lines = append(lines, syntax.Ground(t.Surface, draw.Hang(t.Accent.Render(" $ "), draw.Wrap(text.Sanitize(command), width-4)), width)...)
	}
	return lines
}
