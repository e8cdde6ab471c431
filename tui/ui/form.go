package ui

import (
	"context"
	"errors"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"baton/internal/app"
	"baton/tui/draw"
)

const formWidth, fieldRows = 76, 4

// lineBreak stands in a field for a line break that was pasted.
const lineBreak = "↵"

// markBreaks drops a break at the end, which comes along when a code or a password is copied.
func markBreaks(pasted string) string {
	return strings.NewReplacer("\r\n", lineBreak, "\r", lineBreak, "\n", lineBreak).Replace(strings.TrimRight(pasted, "\r\n"))
}

// Field is a line of a form.
type Field struct {
	Label, Placeholder, Value string
	Optional, Secret          bool
}

// Form asks for several texts at once.
type Form struct {
	Title, About string
	// Lines, which may be nil, draws more between About and the fields. It gives way in a low window.
	Lines  func(width int) []string
	Fields []Field
	// Verb says what Enter does: "save".
	Verb string
}

type form struct {
	Form
	shell   *Shell
	inputs  []*Input
	at      int
	problem string
	sending bool
	send    func(values []string) tea.Cmd
}

// Ask opens a form and does work with its values, in the order of the fields. The form stays open
// until that has succeeded, so a refusal loses nothing that was typed.
func Ask[T any](s *Shell, spec Form, work func(ctx context.Context, values []string) (T, error), done func(T) tea.Cmd) tea.Cmd {
	f := &form{Form: spec, shell: s}
	for _, field := range spec.Fields {
		input := NewInput(field.Placeholder, Do(func() { f.problem = "" }))
		input.field.CharLimit = 0 // work refuses what is too long, and says so
		input.breaks = true
		input.Set(field.Value)
		f.inputs = append(f.inputs, input)
	}
	f.send = func(values []string) tea.Cmd {
		return StartJob(s, &Job{Label: spec.Title}, func(ctx context.Context, _ *Job) (T, error) { return work(ctx, values) }, func(value T, err error) tea.Cmd {
			switch f.sending = false; {
			case err == nil:
				s.Close(f)
				return done(value)
			case errors.Is(err, context.Canceled):
			case slices.Contains(s.Modals, Modal(f)):
				f.problem = s.App.Clean(app.Explain(err))
			default:
				return s.Fail(err)
			}
			return nil
		})
	}
	return s.Open(f)
}

func (f *form) Title() string  { return f.Form.Title }
func (f *form) Init() tea.Cmd  { return nil }
func (f *form) Typing() *Input { return f.inputs[f.at] }

func (f *form) Actions() []Action {
	move := func(by int) func() tea.Cmd { return Do(func() { f.at = (f.at + by + len(f.inputs)) % len(f.inputs) }) }
	return []Action{
		{Key: Keys("enter", "Accept"), Hint: f.Verb, Run: f.submit, Blocked: func() string { return Unless(!f.sending, "It is on its way.") }},
		{Key: Keys("tab down", "Next field"), Hint: Unless(len(f.inputs) == 1, "next field"), Run: move(1)},
		{Key: Keys("shift+tab up", "Previous field"), Run: move(-1)},
	}
}

// submit first leads to each field that must be filled in.
func (f *form) submit() tea.Cmd {
	values := make([]string, len(f.inputs))
	for i, input := range f.inputs {
		if values[i] = strings.ReplaceAll(input.Value(), lineBreak, "\n"); strings.TrimSpace(values[i]) == "" && !f.Fields[i].Optional {
			f.at, f.problem = i, Unless(f.at != i, "Fill in “"+f.Fields[i].Label+"” first.")
			return nil
		}
	}
	f.sending, f.problem = true, ""
	return f.send(values)
}

func (f *form) View(width, height int) []string {
	t, width := f.shell.Theme, min(width, formWidth)
	inner, labels := width-draw.BoxColumns, 0
	for _, field := range f.Fields {
		labels = max(labels, draw.Width(field.Label)+2)
	}
	fields := []string{""}
	for i, field := range f.Fields {
		label := "  " + t.Muted.Render(draw.Fit(field.Label, labels))
		if i == f.at {
			label = t.Title.Render("› " + draw.Fit(field.Label, labels))
		}
		fields = append(fields, draw.Hang(label, f.value(i, inner-labels-2))...)
	}
	if fields = append(fields, ""); f.problem != "" {
		fields = append(append(fields, draw.Hang(t.Bad.Render("✗ "), draw.Paragraph(f.problem, t.Bad, inner-2, fieldRows))...), "")
	}
	above := append([]string{""}, draw.Paragraph(f.About, t.Muted, inner, 0)...)
	if f.Lines != nil {
		above = append(append(above, ""), f.Lines(inner)...)
	}
	above = above[:max(0, min(len(above), height-draw.BoxRows-len(fields)))]
	return draw.Box{Title: f.Form.Title, Lines: append(above, fields...), Width: width, Focused: true}.Render(t)
}

// value draws a field's text. The one being typed in wraps, and keeps its cursor in sight.
func (f *form) value(i, width int) []string {
	t, input := f.shell.Theme, f.inputs[i]
	runes := []rune(input.Value())
	if f.Fields[i].Secret {
		runes = slices.Repeat([]rune{'•'}, len(runes))
	}
	switch {
	case i != f.at && len(runes) == 0:
		return []string{draw.Cut(t.Faint.Render(input.placeholder), width)}
	case i != f.at:
		return []string{draw.Cut(string(runes), width)}
	case len(runes) == 0:
		return []string{input.View(t, width)}
	}
	runes, at := append(runes, ' '), input.field.Position()
	before := string(runes[:at])
	lines := draw.Break(before+t.Cursor.Render(string(runes[at]))+string(runes[at+1:]), width)
	first := max(0, len(draw.Break(before+string(runes[at]), width))-fieldRows)
	return lines[first:min(first+fieldRows, len(lines))]
}
