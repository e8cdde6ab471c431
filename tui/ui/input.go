package ui

import (
	"strings"

	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"

	"baton/internal/text"
	"baton/tui/draw"
	"baton/tui/theme"
)

const longestInput = 2000

// Input is a text field of one line. Its cursor does not blink, so an idle screen is never redrawn.
type Input struct {
	placeholder string
	changed     func() tea.Cmd
	field       textinput.Model
	// breaks keeps the line breaks of a pasted text, each as a lineBreak.
	breaks bool
}

// NewInput makes an empty field. changed, which may be nil, is called after each edit.
func NewInput(placeholder string, changed func() tea.Cmd) *Input {
	field := textinput.New()
	field.CharLimit = longestInput
	field.Cursor.SetMode(cursor.CursorStatic)
	field.KeyMap.Paste.SetEnabled(false) // the terminal's own paste arrives as keys
	field.Focus()
	return &Input{placeholder: placeholder, changed: changed, field: field}
}

// Value is the text.
func (in *Input) Value() string { return in.field.Value() }

// Words is the text as words in lower case.
func (in *Input) Words() []string { return strings.Fields(strings.ToLower(in.Value())) }

// Set replaces the text.
func (in *Input) Set(value string) {
	in.field.SetValue(value)
	in.field.CursorEnd()
}

// Edits reports whether a text field takes the key.
func Edits(k tea.KeyMsg) bool {
	switch k.Type {
	case tea.KeyRunes, tea.KeySpace, tea.KeyBackspace, tea.KeyDelete, tea.KeyLeft, tea.KeyRight, tea.KeyHome, tea.KeyEnd,
		tea.KeyCtrlLeft, tea.KeyCtrlRight, tea.KeyCtrlA, tea.KeyCtrlE, tea.KeyCtrlH, tea.KeyCtrlK, tea.KeyCtrlU, tea.KeyCtrlW:
		return true
	}
	return false
}

// Key edits the text.
func (in *Input) Key(k tea.KeyMsg) tea.Cmd {
	before := in.Value()
	if in.breaks {
		k.Runes = []rune(markBreaks(string(k.Runes)))
	}
	k.Runes = []rune(text.Sanitize(string(k.Runes)))
	in.field, _ = in.field.Update(k) // its only commands blink and paste
	if in.changed == nil || in.Value() == before {
		return nil
	}
	return in.changed()
}

// View draws the field with its cursor in sight.
func (in *Input) View(t *theme.Theme, width int) string {
	if in.Value() == "" {
		hint := []rune(in.placeholder + " ")
		return draw.Cut(t.Cursor.Render(string(hint[0]))+t.Faint.Render(string(hint[1:])), width)
	}
	runes, at := []rune(in.Value()+" "), in.field.Position()
	before := draw.CutLeft(string(runes[:at]), width-2)
	return draw.Cut(before+t.Cursor.Render(string(runes[at]))+string(runes[at+1:]), width)
}
