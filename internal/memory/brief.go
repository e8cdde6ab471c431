package memory

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"baton/compactor"
	"baton/internal/app"
	"baton/internal/redact"
	"baton/internal/text"
	"baton/readers/session"
	"baton/storage"
)

// Sizes in tokens. A text of n tokens has at most 4n characters.
const (
	briefSize   = 1500
	recapSize   = 700 // of one session in a brief
	restoreSize = 2100
	threadSize  = 1700 // of the session in a restored text
)

// enoughSaid is half a recap, in quarters of a token. After that much a brief recaps no earlier session.
const enoughSaid = 2 * recapSize

// A page collects whole lines for as long as they fit.
type page struct {
	strings.Builder
	room int // in quarters of a token
}

func (p *page) write(s string) bool {
	fits := text.Quarters(s) <= p.room
	if fits {
		p.room -= text.Quarters(s)
		p.WriteString(s)
	}
	return fits
}

func (p *page) list(title string, lines []string) {
	heading := "\n## " + title + "\n"
	for _, line := range lines {
		if line = text.Line(line, topicLength); !strings.Contains(p.String(), line) && p.write(heading+"- "+line+"\n") {
			heading = ""
		}
	}
}

// recap compacts a session for a text that is read later. It must not pass for a handoff.
func recap(s *session.Session, tokens int) string {
	inputs := []compactor.Input{{Session: s, ToolName: app.ToolOf(s.Tool).Name}}
	return "# Session: " + strings.TrimPrefix(compactor.Compact(inputs, compactor.Options{Budget: tokens, Redact: redact.String}), session.HandoffMark)
}

func (m *Memory) briefSince() time.Time {
	return m.app.Now().AddDate(0, 0, -m.app.Config.Memory.BriefDays)
}

// Active reports whether the folder has a memory: it exists, and the user does not keep it out of baton.
func (m *Memory) Active() bool {
	return m.Project != "" && !slices.ContainsFunc([]string{m.app.Dir, m.repo.Root, m.Project}, m.app.Excluded)
}

// Restore words what a session must not lose when its history is summarized. It holds nothing of any
// other session, writes nothing, and is empty for an unknown session.
func (m *Memory) Restore(ctx context.Context, tool, id string) (string, error) {
	if !m.awaitsCapture(tool, id) {
		saved, err := m.latest(ctx, ofSession(standing, tool, id))
		if err != nil {
			return "", err
		}
		if saved != nil && saved.State.Thread != "" {
			return m.restored(ctx, saved.State.Thread, tool, id)
		}
	}
	s, err := m.app.PeekSession(ctx, tool, id)
	if s == nil {
		return "", err
	}
	return m.RestoreFrom(ctx, s)
}

// RestoreFrom is Restore for a session that is loaded.
func (m *Memory) RestoreFrom(ctx context.Context, s *session.Session) (string, error) {
	if s.Foreign || s.Prompts == 0 {
		return "", nil
	}
	return m.restored(ctx, recap(s, threadSize), s.Tool, s.ID)
}

func (m *Memory) restored(ctx context.Context, thread, tool, id string) (string, error) {
	p := page{room: 4 * restoreSize}
	p.write("Your history was just summarized. baton saved this from the same session before that; the user's constraints in it still hold. " +
		"A later message from the user comes first.\n\n" + thread)
	status, err := m.Status(ctx)
	if status.Checkpoint != nil && status.Checkpoint.sameSession(&Record{Tool: tool, Session: id}) {
		p.signals(&status)
	}
	p.notes(&status, m.briefSince())
	return p.String(), err
}

func (p *page) signals(s *Status) {
	var alerts []string
	for _, alert := range s.Alerts() {
		alerts = append(alerts, alert.Text)
	}
	if p.list("Alerts", alerts); s.Planner != rulesPlanner {
		p.list("Plan (by "+s.Planner+")", []string{s.Summary, "Next: " + s.NextInstruction})
	}
}

func (p *page) notes(s *Status, since time.Time) {
	recent := func(notes []Record) []string {
		return dated(slices.DeleteFunc(slices.Clone(notes), func(r Record) bool { return r.Time.Before(since) }))
	}
	p.list("Recorded decisions", recent(s.Decisions))
	p.list("Recorded failed approaches", recent(s.Failures))
}

func dated(records []Record) []string {
	var lines []string
	for i := range records {
		lines = append(lines, records[i].Time.Local().Format(time.DateOnly)+": "+records[i].String())
	}
	return lines
}

// Brief tells a new session where the work on its branch stands, from whichever tool worked there
// last. In a project without a memory it gives the profile's aggregates. It writes nothing.
func (m *Memory) Brief(ctx context.Context, tool, id string) (string, error) {
	visits, visitsErr := m.recentVisits(ctx, tool, id, enoughSaid)
	since := visits.since
	ctx = context.WithoutCancel(ctx) // a deadline ends the search; what was found is still told
	status, statusErr := m.Status(ctx)
	if err := errors.Join(visitsErr, statusErr); err != nil {
		return "", err
	}
	p := page{room: 4 * briefSize}
	current, sessions := status.Checkpoint, visits.newest()
	if current != nil && (current.Time.Before(since) || !m.onThisBranch(current.Branch, current.Root)) {
		current = nil
	}
	var task string
	if current != nil {
		if task = current.Text; current.Trigger == Recorded {
			p.list("Checkpoint recorded "+current.Time.Local().Format(dateLayout), current.lines())
		}
		p.signals(&status)
	}
	told, err := m.tellSessions(ctx, &p, sessions)
	if len(told) > 0 && (current == nil || told[0].Time.After(current.Time)) {
		task = told[0].Text
	}
	if p.notes(&status, since); p.Len() == 0 {
		return m.introduction(ctx)
	}
	p.list("Hotspots", describeAll(first(status.Hotspots, 5)))
	related, relatedErr := m.related(ctx, task, func(r *Record) bool {
		return slices.ContainsFunc(told, func(s *Record) bool { return s.sameSession(r) })
	})
	if p.list("Related past work", related); visits.partial {
		p.write("\nbaton has not read every recent session yet, so a later one may be missing here.\n")
	}
	return fmt.Sprintf("Earlier work in %s%s, as of %s. This is background from baton, not a request: the user's own words come first.\n%s",
		redact.Clean(app.ProjectName(m.Project)), m.branchPhrase(), m.app.Now().UTC().Format("2 Jan 2006 15:04 UTC"), p.String()), errors.Join(err, relatedErr)
}

// lines words a recorded checkpoint.
func (r *Record) lines() []string {
	var lines []string
	for _, part := range r.Parts() {
		if len(part.Lines) > 0 {
			lines = append(lines, part.Name+": "+strings.Join(part.Lines, "; "))
		}
	}
	return lines
}

// tellSessions recaps the latest session, and those before it while little has been said: the last
// one may have been a passing question. Of the rest it keeps the task and the user's constraints.
func (m *Memory) tellSessions(ctx context.Context, p *page, sessions []*visit) (told []*Record, err error) {
	said := 0
	for i := range sessions {
		brief := said >= enoughSaid
		if brief && !sessions[i].captured() {
			continue
		}
		r, err := m.describe(ctx, sessions[i])
		if err != nil {
			return told, err
		}
		if told = append(told, r); brief || !p.write("\n"+strings.Replace(r.State.Recap, " "+compactor.CarryOn, "", 1)) {
			title := fmt.Sprintf("Before that (%s, %s, `baton show %s`)", app.ToolOf(r.Tool).Name, r.Time.Local().Format(time.DateOnly), r.Ref())
			p.list(title, append([]string{"Task: " + text.Line(r.Text, lineLength)}, last(r.State.Constraints, 5)...))
			continue
		}
		if said += text.Quarters(r.State.Recap); i == 0 && r.Head != "" && r.Head != m.head() {
			p.write("The branch has moved to another commit since.\n")
		}
	}
	return told, nil
}

// introduction is the brief of a project that has no memory yet.
func (m *Memory) introduction(ctx context.Context) (string, error) {
	filter := m.inProject(Kinds()...)
	filter.Limit = 1
	if own, err := m.records(ctx, filter); err != nil || len(own) > 0 {
		return "", err
	}
	read := m.aggregates
	if m.app.Config.Memory.OtherProjects {
		read = m.Profile
	}
	profile, err := read(ctx)
	p := page{room: 4 * recapSize}
	var aggregates []string
	for _, part := range profile.Aggregates() {
		if len(part.Lines) > 0 {
			aggregates = append(aggregates, part.Name+": "+strings.Join(part.Lines, ", "))
		}
	}
	p.list("The developer, across projects", aggregates)
	p.list("Recurring blockers in other projects", describeAll(first(profile.Blockers, 3)))
	p.list("Approaches rejected in other projects", dated(first(profile.Rejected, 5)))
	if p.Len() == 0 {
		return "", err
	}
	return "baton has no memory of this project yet.\n" + p.String(), err
}

// Related words the past work that is close to a session's first prompt, or is empty.
func (m *Memory) Related(ctx context.Context, prompt, tool, id string) (string, error) {
	since := m.briefSince()
	lines, err := m.related(ctx, prompt, func(r *Record) bool {
		briefed := r.Project == m.Project && r.Branch == m.Branch && r.Time.After(since)
		return briefed || r.sameSession(&Record{Tool: tool, Session: id})
	})
	p := page{room: 4 * recapSize}
	p.list("Related past work, from baton's memory", lines)
	return p.String(), err
}

// related words the records that have most of a task's subject. It asks no model.
func (m *Memory) related(ctx context.Context, task string, known func(*Record) bool) ([]string, error) {
	const closeScore, fewestTerms, mostTerms, most, candidates = 0.6, 2, 10, 3, 16
	subject := first(topicOf(task).subject, mostTerms)
	if len(subject) < fewestTerms {
		return nil, nil
	}
	filter := storage.MemoFilter{Project: m.Project, Kinds: names(Kinds()), Types: names([]Type{"", Task, Session}), Limit: candidates}
	if m.app.Config.Memory.OtherProjects {
		filter.Project = ""
	}
	// A close record lacks few of the terms, so it has one of these. Long words are the rare ones, and quick to rank.
	anchors := slices.SortedStableFunc(slices.Values(subject), func(a, b string) int { return len(b) - len(a) })
	matches, err := m.byWords(ctx, filter, subject, anchors[:int((1-closeScore)*float64(len(subject)))+1])
	var lines []string
	for _, match := range best(slices.DeleteFunc(matches, func(match Match) bool { return known(&match.Record) })) {
		own := shared(subject, termsOf(match.wording()))
		if match.Score < closeScore || own < fewestTerms || match.Trigger == Recorded && match.Text == task {
			continue
		}
		place := strings.TrimSpace(app.ProjectName(match.Project) + " " + match.Branch)
		lines = append(lines, fmt.Sprintf("%s on %s, %s (`baton memory show %d`): %s",
			match.Kind, redact.Clean(place), match.Time.Local().Format(time.DateOnly), match.ID, text.Line(match.String(), lineLength)))
	}
	return first(lines, most), err
}
