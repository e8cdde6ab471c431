package tui

import (
	"bytes"
	"os"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"baton/tui/draw"
)

const (
	// frameGap is the least time between two frames, so that a burst of events does not flood a slow terminal.
	frameGap = 8 * time.Millisecond
	// noFrame is the view that Bubble Tea gets. It has no width, so that no window cuts it.
	noFrame = "\x00"
)

// screen paints the dashboard as soon as it changes. Bubble Tea paints on a ticker that cannot be stopped,
// which either delays every key or keeps an idle dashboard busy. It still sets up and restores the terminal.
type screen struct {
	*Dashboard
	out     *os.File
	shown   []string
	painted time.Time
	waiting bool // for frameDue
}

type frameDue struct{}

// Init implements tea.Model.
func (s *screen) Init() tea.Cmd { return tea.Batch(s.Dashboard.Init(), s.paint()) }

// Update implements tea.Model.
func (s *screen) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg.(type) {
	case frameDue:
		s.waiting = false
		return s, s.paint()
	case tea.WindowSizeMsg: // also sent when a launched program has ended
		s.shown = nil
	}
	_, cmd := s.Dashboard.Update(msg)
	return s, tea.Batch(cmd, s.paint())
}

// View implements tea.Model.
func (s *screen) View() string { return noFrame }

func (s *screen) paint() tea.Cmd {
	// Drawn even while waiting: the next key or click goes by the layout.
	frame := s.Dashboard.View()
	if s.waiting {
		return nil
	}
	lines := strings.Split(frame, "\n")
	changes := repaint(s.shown, lines, s.options.Width)
	if changes == "" {
		return nil
	}
	if wait := frameGap - time.Since(s.painted); wait > 0 {
		s.waiting = true
		return tea.Tick(wait, func(time.Time) tea.Msg { return frameDue{} })
	}
	_, _ = s.out.WriteString(changes) // a terminal that is gone ends the input too
	s.shown, s.painted = lines, time.Now()
	return nil
}

// repaint is what turns a screen with the shown lines, nil when they are unknown, into one with the given lines.
func repaint(shown, lines []string, width int) string {
	var out strings.Builder
	if len(lines) != len(shown) {
		shown = nil
		out.WriteString(ansi.CursorPosition(1, len(lines)) + ansi.EraseScreenBelow)
	}
	for i, line := range lines {
		if shown != nil && shown[i] == line {
			continue
		}
		out.WriteString(ansi.CursorPosition(1, i+1) + draw.Clip(line, width))
		// After a full line, erasing would take its last cell.
		if draw.Width(line) < width {
			out.WriteString(ansi.EraseLineRight)
		}
	}
	return out.String()
}

// frameless is the terminal as Bubble Tea gets it.
type frameless struct{ *os.File }

func (f frameless) Write(p []byte) (int, error) {
	if bytes.Contains(p, []byte(noFrame)) {
		return len(p), nil
	}
	return f.File.Write(p)
}
