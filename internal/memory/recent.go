package memory

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"baton/internal/git"
	"baton/internal/scan"
	"baton/internal/text"
	"baton/readers/session"
	"baton/storage"
)

const (
	// recentSessions is how many sessions a brief draws on.
	recentSessions = 3
	// Past these bounds, what the index has not read yet is left out of a brief.
	peekedSources  = 300
	peekedUnplaced = 16 << 20 // bytes of the sources that must be parsed to learn their project
)

// A visit is a session's work on the branch. Its standing may be missing or behind the session.
type visit struct {
	session.Info
	standing  *Record
	peeked    *session.Session // when the index is behind
	aside     bool
	described *Record
}

// visits finds the sessions that last worked on the branch, in any tool. It writes nothing.
type visits struct {
	*Memory
	since     time.Time
	self      string // the key of the session that asks
	standings map[string]*Record
	events    map[string]event
	found     map[string]*visit
	// enough is how much of recaps, in quarters of a token, makes the sessions before them not worth parsing. 0 is no bound.
	enough  int
	partial bool // a later session may have been missed
}

func keyOf(tool, id string) string {
	return (&session.Info{Tool: tool, Header: session.Header{ID: id}}).Key()
}

func (m *Memory) recentVisits(ctx context.Context, tool, id string, enough int) (*visits, error) {
	v := &visits{
		Memory: m, since: m.briefSince(), self: keyOf(tool, id), enough: enough,
		standings: map[string]*Record{}, events: map[string]event{}, found: map[string]*visit{},
	}
	for _, e := range queued(m.app.Paths) {
		if git.Locate(e.Dir).Project == m.Project {
			v.events[keyOf(e.Tool, e.Session)] = e
		}
	}
	// Listed before the index is read, so that a source which a scan stores meanwhile is in one of the two.
	unread, err := m.app.Unread(context.WithoutCancel(ctx))
	if err == nil {
		err = v.takeIndexed(context.WithoutCancel(ctx))
	}
	if err == nil {
		v.takeUnread(ctx, unread)
	}
	return v, err
}

func (v *visits) takeIndexed(ctx context.Context) error {
	filter := v.inProject(standing)
	filter.Since, filter.Limit = v.since, historyLength
	standings, standingsErr := v.records(ctx, filter)
	infos, err := v.app.Store.Sessions(ctx, storage.Filter{Project: v.Project, Since: v.since, Limit: threadWindow})
	if err := errors.Join(standingsErr, err); err != nil {
		return err
	}
	// A hook knows where a session worked even when its transcript does not say.
	var hooked [][2]string
	for _, e := range v.events {
		hooked = append(hooked, [2]string{e.Tool, e.Session})
	}
	for i := range standings {
		r := &standings[i]
		if v.standings[keyOf(r.Tool, r.Session)] = r; v.onThisBranch(r.Branch, r.Root) && len(hooked) < len(v.events)+recentSessions {
			hooked = append(hooked, [2]string{r.Tool, r.Session})
		}
	}
	for _, name := range hooked {
		if slices.ContainsFunc(infos, func(info session.Info) bool { return info.Tool == name[0] && info.ID == name[1] }) {
			continue
		}
		if info, err := v.app.Store.Session(ctx, name[0], name[1]); err == nil {
			infos = append(infos, info)
		}
	}
	for _, info := range infos {
		v.take(ctx, visit{Info: info})
	}
	return nil
}

func (v *visits) takeUnread(ctx context.Context, unread []scan.Unread) {
	projects, unplaced := map[string]string{}, int64(0)
	for i, source := range unread {
		key := keyOf(source.Tool, source.ID)
		_, hooked := v.events[key]
		switch _, known := v.found[key]; {
		case source.ModTime.Before(v.since) || v.settledAfter(ctx, source.ModTime):
			return
		case i == peekedSources || ctx.Err() != nil:
			v.partial = true
			return
		case key == v.self:
			continue
		case known || hooked:
		case source.Dir == nil:
			if unplaced+source.Size > peekedUnplaced {
				v.partial = true
				continue
			}
			unplaced += source.Size
		default:
			dir := source.Dir()
			if _, located := projects[dir]; !located {
				projects[dir] = git.Locate(dir).Project
			}
			if projects[dir] != v.Project {
				continue
			}
		}
		for s := range v.app.Peek(ctx, source) {
			v.take(ctx, visit{Info: s.Info, peeked: s})
		}
	}
}

// settledAfter reports whether the sessions later than a time are all that is wanted.
func (v *visits) settledAfter(ctx context.Context, t time.Time) bool {
	said := 0
	for i, c := range v.newest() {
		if c.aside || !t.Before(c.UpdatedAt) {
			return false
		}
		if i == recentSessions-1 {
			return true
		}
		if v.enough == 0 {
			continue
		}
		// A fault comes up again when the session is told.
		if r, err := v.describe(ctx, c); err == nil {
			said += text.Quarters(r.State.Recap)
		}
		if said >= v.enough {
			return true
		}
	}
	return false
}

func (v *visits) take(ctx context.Context, candidate visit) {
	key := candidate.Key()
	candidate.standing = v.standings[key]
	delete(v.found, key)
	if key != v.self && candidate.Parent == "" && !candidate.Foreign && candidate.Prompts > 0 && !candidate.UpdatedAt.Before(v.since) && v.workedHere(&candidate) {
		candidate.aside = v.isAside(ctx, &candidate)
		v.found[key] = &candidate
	}
}

func (v *visits) isAside(ctx context.Context, c *visit) bool {
	switch {
	case c.peeked != nil:
		return isAside(c.peeked)
	case c.captured():
		return c.standing.Aside
	case !mayBeAside(&c.Info):
		return false
	}
	s, err := v.app.LoadRaw(ctx, c.Info, storage.LoadOptions{})
	return err == nil && isAside(s)
}

// workedHere goes by what a hook saw, then by what the tool recorded, then by when the branch was checked out.
func (v *visits) workedHere(c *visit) bool {
	e, hooked := v.events[c.Key()]
	switch {
	case hooked && !c.captured():
		return v.onThisBranch(e.Branch, git.Locate(e.Dir).Root)
	case c.standing != nil:
		return v.onThisBranch(c.standing.Branch, c.standing.Root)
	case c.Project != v.Project:
		return false
	case c.Branch != "" && c.Branch != "HEAD" && v.repo.Exists():
		return c.Branch == v.Branch
	}
	return c.Root == v.repo.Root && c.UpdatedAt.After(v.repo.Switched())
}

// onThisBranch lets the worktree stand for the branch where there is none.
func (m *Memory) onThisBranch(branch, root string) bool {
	return branch == m.Branch && (branch != "" || root == m.repo.Root)
}

// captured reports whether the standing has all of the session.
func (c *visit) captured() bool {
	return c.standing != nil && !c.UpdatedAt.Truncate(time.Millisecond).After(c.standing.Time)
}

// newest ranks an aside after all real work.
func (v *visits) newest() []*visit {
	return first(slices.SortedFunc(maps.Values(v.found), func(a, b *visit) int {
		if a.aside != b.aside {
			if a.aside {
				return 1
			}
			return -1
		}
		return cmp.Or(b.UpdatedAt.Compare(a.UpdatedAt), cmp.Compare(a.Key(), b.Key()))
	}), recentSessions)
}

// describe gives a visit's standing as of now, with its state.
func (m *Memory) describe(ctx context.Context, c *visit) (_ *Record, err error) {
	if c.described == nil && c.captured() {
		c.described, err = m.latest(ctx, ofSession(standing, c.Tool, c.ID))
	}
	if c.described != nil || err != nil {
		return c.described, err
	}
	s := c.peeked
	if s == nil {
		if s, err = m.app.LoadRaw(ctx, c.Info, storage.LoadOptions{}); err != nil {
			return nil, err
		}
	}
	c.described = m.standingOf(s)
	c.described.Head = "" // not known
	return c.described, nil
}

// Prepare indexes the sessions that a brief draws on and notes where they stand, so that the next
// brief need not read them. It saves no checkpoint. It leaves the work to a scan that is under way:
// sessions that start meanwhile would each add a process that waits for it.
func (m *Memory) Prepare(ctx context.Context, tool, id string) error {
	if !m.Active() || m.app.Scanning() {
		return nil
	}
	visits, err := m.recentVisits(ctx, tool, id, 0)
	if err == nil && visits.partial {
		if _, err = m.app.Scan(ctx, nil); err == nil {
			visits, err = m.recentVisits(ctx, tool, id, 0)
		}
	}
	if err != nil {
		return err
	}
	for _, c := range visits.newest() {
		if c.captured() && c.peeked == nil {
			continue
		}
		info, err := m.app.Resolve(ctx, c.Tool+":"+c.ID)
		if err == nil {
			_, err = m.Capture(ctx, info, noted)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
