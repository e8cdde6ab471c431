package ui

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"baton/tui/draw"
)

// Page is a modal of text that scrolls.
type Page struct {
	Pager
	shell   *Shell
	title   string
	width   int
	lines   func(width int) []string
	actions []Action
}

// NewPage makes a page at most width wide. lines draws all of its text.
func NewPage(s *Shell, title string, width int, lines func(width int) []string, actions ...Action) *Page {
	return &Page{shell: s, title: title, width: width, lines: lines, actions: actions}
}

// Title implements Modal.
func (p *Page) Title() string { return p.title }

// Init implements Modal.
func (p *Page) Init() tea.Cmd { return nil }

// Actions implements Modal.
func (p *Page) Actions() []Action { return slices.Concat(p.actions, p.Pager.Actions()) }

// View implements Modal.
func (p *Page) View(width, height int) []string {
	width = min(width, p.width)
	lines := p.Window(p.lines(width-draw.BoxColumns), height-draw.BoxRows)
	return draw.Box{Title: p.title, Lines: lines, Width: width, Focused: true, Thumb: p.Thumb}.Render(p.shell.Theme)
}
