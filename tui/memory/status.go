package memory

import (
	"fmt"
	"slices"

	"baton/internal/memory"
	"baton/tui/draw"
	"baton/tui/panel"
	"baton/tui/theme"
	"baton/tui/ui"
)

const (
	twoColumns, threeColumns = 110, 200
	gap                      = 4
	topRows                  = 5
	// brief is the most lines of a text, and items of a list, under Status.
	brief   = 3
	byRules = "rules"
)

type section func(width int) []string

// columns spreads three runs of sections over as many columns as fit.
func columns(width int, first, second, third []section) (lines []string) {
	runs := [][]section{first, second, third}
	if width < twoColumns {
		runs = [][]section{slices.Concat(runs...)}
	} else if width < threeColumns {
		runs = [][]section{first, slices.Concat(second, third)}
	}
	each := (width+gap)/len(runs) - gap
	for i, run := range runs {
		var column []string
		for _, s := range run {
			column = append(column, s(each)...)
		}
		if i > 0 {
			column = draw.Beside(lines, i*(each+gap), column)
		}
		lines = column
	}
	return lines
}

// report draws where a branch stands.
type report struct {
	shell *ui.Shell
	t     *theme.Theme
	*memory.Status
}

func (m *Modal) statusLines(width int) []string {
	r := report{m.shell, m.shell.Theme, &m.status}
	if r.Checkpoint == nil && len(r.Decisions)+len(r.Failures) == 0 {
		return nil
	}
	blockers := func(width int) []string { return blockers(r.t, r.Blockers, width) }
	decisions := func(width int) []string { return notes(r.shell, "Decisions", r.Decisions, width) }
	failures := func(width int) []string { return notes(r.shell, "Failed approaches", r.Failures, width) }
	return columns(width, []section{r.stagnation, r.task, r.plan, r.state}, []section{r.velocity, r.hotspots, blockers}, []section{decisions, failures})
}

// stagnation leaves its advice to the plan, which starts with it.
func (r report) stagnation(width int) []string {
	if !r.Stagnant {
		return nil
	}
	bar := r.t.Bad.Render("┃ ")
	return append(draw.Prefix(bar, bar, draw.Wrap((r.t.Bad+r.t.Strong).Render("Stagnant")+"  "+r.Stagnation.Report, width-2)), "")
}

func (r report) plan(width int) []string {
	t := r.t
	priority := map[memory.Priority]theme.Ink{memory.High: t.Bad, memory.Medium: t.Warn, memory.Low: t.Muted}[r.Priority]
	note := draw.Join(t, priority.Render(string(r.Priority)+" priority"), t.Faint.Render(fmt.Sprintf("%.0f%% sure, by %s", 100*r.Confidence, draw.Line(r.Planner))))
	lines := slices.Concat(
		panel.Bullets(t.Title.Render("→"), "", []string{r.NextInstruction}, width, 0),
		panel.Bullets(t.Faint.Render("  or"), t.Muted, r.Alternatives, width, 2))
	var class, split string
	if r.BlockerClass != "" {
		class = t.Faint.Render("blocker: ") + t.Warn.Render(r.BlockerClass.Label())
	}
	if r.Decompose {
		split = t.Warn.Render("split this task")
	}
	if class+split != "" {
		lines = append(lines, "  "+draw.Join(t, class, split))
	}
	return panel.Section(t, "Next", note, width, lines)
}

func (r report) task(width int) []string {
	if r.Checkpoint == nil {
		return nil
	}
	lines := slices.Concat(draw.Paragraph(r.Checkpoint.Text, r.t.Strong, width, brief), draw.Wrap(byline(r.shell, r.Checkpoint), width))
	return panel.Section(r.t, "Current task", "", width, lines)
}

func (r report) state(width int) []string {
	if r.Checkpoint == nil {
		return nil
	}
	lines := parts(r.t, r.Checkpoint, width, brief)
	if r.Planner != byRules { // whose summary only repeats the parts
		lines = append(draw.Paragraph(r.Summary, "", width, 0), lines...)
	}
	return panel.Section(r.t, "Where it stands", "", width, lines)
}

// bar is a row of a ranking.
type bar struct {
	name, figure string // styled
	value        int
	ink          theme.Ink
}

// bars draws a ranking. A full bar stands for most, or for the highest value if that is more.
func bars(t *theme.Theme, rows []bar, most, width int) (lines []string) {
	const figureWidth = 6
	names := 0
	for _, row := range rows {
		most, names = max(most, row.value), min(max(names, draw.Width(row.name)), width/2)
	}
	for _, row := range rows {
		length := draw.Bar(t, row.ink, float64(row.value)/float64(most), width-names-2-figureWidth)
		lines = append(lines, draw.Fit(row.name, names)+"  "+length+draw.Right(row.figure, figureWidth))
	}
	return lines
}

func (r report) velocity(width int) []string {
	t, v := r.t, &r.Velocity
	var rows []bar
	for i, task := range v.Tasks {
		name, figure := draw.Line(draw.Cut(task.Task, width)), memory.Duration(task.Active)
		switch {
		case i > 0:
			rows = append(rows, bar{t.Muted.Render(name), t.Muted.Render(figure), task.Active, t.Faint})
		case v.Alert:
			rows = append(rows, bar{name, figure, task.Active, t.Warn})
		default:
			rows = append(rows, bar{name, figure, task.Active, t.Accent})
		}
	}
	return panel.Section(t, "Velocity", t.Warn.Render(ui.Unless(!v.Alert, "slow")), width, append(draw.Paragraph(v.Report, t.Muted, width, 0), bars(t, rows, 1, width)...))
}

func (r report) hotspots(width int) []string {
	var rows []bar
	for _, spot := range r.Hotspots {
		rows = append(rows, bar{r.t.Literal.Render(draw.CutLeft(draw.Line(spot.Path), width/2)), fmt.Sprintf("%d×", spot.Count), spot.Count, r.t.Name})
	}
	return panel.Section(r.t, "Hotspots", r.t.Faint.Render("checkpoints that changed the file"), width, bars(r.t, rows, 1, width))
}

func blockers(t *theme.Theme, list []memory.Blocker, width int) []string {
	var lines []string
	for _, b := range list {
		note := t.Warn.Render(b.Class.Label()) + draw.Right(fmt.Sprintf("%d×", b.Count), 4)
		text := draw.Paragraph(draw.Line(b.Text), "", width-draw.Width(note)-4, 2)
		text[0] = draw.Between(text[0], note, width-2)
		lines = append(lines, draw.Hang(t.Warn.Render("! "), text)...)
	}
	return panel.Section(t, "Recurring blockers", "", width, lines)
}

func notes(s *ui.Shell, title string, records []memory.Record, width int) []string {
	var lines []string
	for i := range records[:min(topRows, len(records))] {
		lines = append(lines, row(s, &records[i], gist(s.Theme, &records[i]), "", width))
	}
	return panel.Section(s.Theme, title, "", width, lines)
}
