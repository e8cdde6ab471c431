package memory

import (
	"context"
	"errors"
	"slices"
	"strconv"

	tea "github.com/charmbracelet/bubbletea"

	"baton/internal/memory"
	"baton/internal/text"
	"baton/tui/draw"
	"baton/tui/panel"
	"baton/tui/ui"
)

// everyone is the two tabs that look across projects.
type everyone struct {
	shell    *ui.Shell
	slot     ui.Slot
	err      error
	projects panel.List[memory.Overview]
	names    int // the width of the longest
	profile  *memory.Profile
	sheet    panel.Sheet
}

func (e *everyone) tabs(s *ui.Shell) []panel.Tab {
	e.shell, e.sheet = s, panel.Sheet{Shell: s, Lines: e.profileLines, Blank: e.blank}
	e.projects = panel.List[memory.Overview]{
		Shell: s, Row: e.row, Detail: e.detail, Blank: e.blank, Open: e.visit,
		Key:     func(o *memory.Overview) string { return o.Project + "\x00" + o.Branch },
		Heading: func(o *memory.Overview) string { return place(o.Project, o.Branch) },
	}
	return []panel.Tab{{Name: "Projects", Pane: &e.projects}, {Name: "Profile", Pane: &e.sheet}}
}

func (e *everyone) load() tea.Cmd {
	type reading struct {
		projects []memory.Overview
		profile  memory.Profile
	}
	a := e.shell.App
	return ui.Try(e.shell, &e.slot, func(ctx context.Context) (reading, error) {
		projects, projectsErr := memory.Of(a).Projects(ctx)
		profile, profileErr := memory.Of(a).Profile(ctx)
		return reading{projects, profile}, errors.Join(projectsErr, profileErr)
	}, func(r reading, err error) tea.Cmd {
		e.profile, e.err = &r.profile, err
		for _, o := range r.projects {
			e.names = max(e.names, draw.Width(place(o.Project, o.Branch)))
		}
		e.projects.Set(r.projects)
		e.sheet.Redraw()
		return nil
	})
}

func (e *everyone) visit() tea.Cmd {
	o := e.projects.Current()
	if o == nil {
		return nil
	}
	return e.shell.Open(newModal(e.shell, source{e.shell.App, o.Project, o.Branch}))
}

func (e *everyone) blank() panel.Blank {
	switch {
	case e.err != nil:
		return panel.Failed(e.shell, e.err)
	case e.profile == nil:
		return panel.Blank{}
	}
	return panel.Blank{Headline: "No project has a memory yet.", Advice: "`baton install` gives each project one as agents work in it.", Keys: []string{"c", "records this project's current task"}}
}

func (e *everyone) row(o *memory.Overview, width int) string {
	t, names := e.shell.Theme, min(width/3, e.names)
	count := func(mark string, n int) string {
		if n == 0 {
			return draw.Spaces(6)
		}
		return draw.Right(t.Muted.Render(text.Count(int64(n)))+" "+mark, 6)
	}
	task := t.Muted.Render(draw.Line(draw.Cut(o.Task, width)))
	if o.Stagnant {
		task = t.Bad.Render("▲ stagnant ") + task
	}
	counts := count(t.Accent.Render("●"), o.Checkpoints) + count(t.Info.Render("◆"), o.Decisions) + count(t.Bad.Render("✗"), o.Failures)
	name := draw.Fit(ui.ScopeName(o.Project)+" "+t.Info.Render(draw.Line(o.Branch)), names)
	return draw.Between(name+" "+task, counts+t.Muted.Render(draw.Right(e.shell.Ago(o.UpdatedAt), 5)), width)
}

func (e *everyone) detail(o *memory.Overview, width int) []string {
	t := e.shell.Theme
	field := func(label, value string) []string { return draw.Field(t, label, value, labelWidth, width) }
	return slices.Concat(
		field("task", o.Task),
		field("state", ui.Unless(!o.Stagnant, t.Bad.Render("stagnant: the work goes round in circles"))),
		field("holds", draw.Join(t, text.Plural(o.Checkpoints, "checkpoint"), text.Plural(o.Decisions, "decision"), text.Plural(o.Failures, "failure"))),
		field("updated", panel.When(e.shell, o.UpdatedAt)),
		field("folder", e.shell.Path(o.Project)))
}

func (e *everyone) profileLines(width int) []string {
	t, p := e.shell.Theme, e.profile
	if p == nil || p.Projects == 0 {
		return nil
	}
	pace := "–"
	if p.Tasks > 0 {
		pace = memory.Duration(p.Pace)
	}
	stack := func(width int) []string {
		var rows []bar
		for i, language := range p.Stack {
			rows = append(rows, bar{language.Name, strconv.Itoa(language.Percent) + "%", language.Percent, t.Series(i)})
		}
		return panel.Section(t, "Stack", t.Faint.Render("of the edited files"), width, bars(t, rows, 100, width))
	}
	recurring := func(width int) []string { return blockers(t, p.Blockers, width) }
	rejected := func(width int) []string {
		var lines []string
		for i := range p.Rejected {
			r := &p.Rejected[i]
			lines = append(lines, row(e.shell, r, gist(t, r), t.Info.Render(draw.Cut(ui.ScopeName(r.Project), width/5)), width))
		}
		return panel.Section(t, "Rejected approaches", "", width, lines)
	}
	figures := draw.Figures(t, width, strconv.Itoa(p.Projects), "projects", strconv.Itoa(p.Tasks), "timed tasks", pace, "a typical task")
	return slices.Concat([]string{""}, figures, []string{""}, columns(width, []section{stack}, []section{recurring}, []section{rejected}))
}
