package tui

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"
)

// play does to a screen of ASCII what a terminal would.
func play(t *rapid.T, cells [][]byte, output string) {
	var x, y int
	blank := func(row []byte) { copy(row, strings.Repeat(" ", len(row))) }
	for output != "" {
		token, width, n, _ := ansi.DecodeSequence(output, ansi.NormalState, nil)
		output = output[n:]
		switch last := len(cells[y]) - 1; {
		case width > 0:
			cells[y][x] = token[0]
			x++
		case token == ansi.EraseLineRight:
			blank(cells[y][min(x, last):])
		case token == ansi.EraseScreenBelow:
			for _, row := range cells[y:] {
				blank(row)
			}
		default:
			if _, err := fmt.Sscanf(token, "\x1b[%d;%dH", &y, &x); token == ansi.CursorHomePosition {
				x, y = 1, 1
			} else if err != nil {
				t.Fatalf("unexpected %q", token)
			}
			x, y = x-1, y-1
		}
	}
}

func TestRepaintLeavesExactlyTheFrame(t *testing.T) {
	const width, height = 3, 4
	rapid.Check(t, func(t *rapid.T) {
		var shown []string
		var cells [][]byte
		for range height {
			cells = append(cells, []byte(strings.Repeat("?", width)))
		}
		frame := rapid.SliceOfN(rapid.StringOfN(rapid.RuneFrom([]rune("ab")), 0, width+1, -1), 1, height)
		for _, lines := range rapid.SliceOfN(frame, 1, 6).Draw(t, "frames") {
			changes := repaint(shown, lines, width)
			if slices.Equal(shown, lines) && changes != "" {
				t.Fatalf("the same frame wrote %q", changes)
			}
			play(t, cells, changes)
			for y, line := range append(slices.Clone(lines), make([]string, height-len(lines))...) {
				if want := fmt.Sprintf("%-*.*s", width, width, line); string(cells[y]) != want {
					t.Fatalf("line %d is %q, want %q", y, cells[y], want)
				}
			}
			shown = lines
		}
	})
}
