package scan

import (
	"context"
	"errors"
	"iter"
	"slices"

	"baton/internal/git"
	"baton/readers/session"
	"baton/readers/source"
	"baton/storage"
)

// Excluded reports whether the rules keep a folder out of the index.
func (s *Scanner) Excluded(dir string) bool { return s.excluded(dir) }

// Unread is a source that has changed since the index read it.
type Unread struct {
	*source.Source
	Tool string
	item item
}

// Unread lists the changed sources that may hold a tool's session, newest first. With neither named it lists all.
func (s *Scanner) Unread(ctx context.Context, tool, id string) ([]Unread, error) {
	q := query{readers: func(r *source.Reader) bool { return r.Tool.ID == tool || tool == "" && !r.UsesProjects }, only: id}
	if id != "" {
		q.needs = mayHold(id)
	}
	found, err := s.discover(ctx, q)
	if err != nil {
		return nil, err
	}
	var unread []Unread
	for _, it := range slices.SortedFunc(slices.Values(found.changed()), newestFirst) {
		unread = append(unread, Unread{it.Source, it.reader.Tool.ID, it})
	}
	return unread, nil
}

// Peek yields the sessions of a source that the index lacks or has an older state of. It parses only
// the new bytes and stores nothing, so it never waits for a process that is writing the index.
// What cannot be read is left to a scan, which reports it.
func (s *Scanner) Peek(ctx context.Context, u Unread) iter.Seq[*session.Session] {
	return func(yield func(*session.Session) bool) {
		old, err := s.Store.Source(ctx, u.item.id)
		if err != nil {
			return
		}
		p := &peek{Scanner: s, ctx: ctx, item: u.item, yield: yield}
		if old.Version == u.item.reader.Version {
			p.fingerprints, _ = s.Store.Fingerprints(ctx, u.item.id) // without them all is read
		}
		if errors.Is(p.read(u.item.cursorAfter(old)), source.ErrRestart) {
			_ = p.read(source.Cursor{})
		}
	}
}

var errEnough = errors.New("no more sessions are wanted")

// peek is the source.Sink of Peek.
type peek struct {
	*Scanner
	ctx          context.Context
	item         item
	yield        func(*session.Session) bool
	fingerprints map[string]string
	replays      map[*session.Log]*session.Replay
	stop         error
}

func (p *peek) read(cursor source.Cursor) error {
	p.replays, p.stop = map[*session.Log]*session.Replay{}, nil
	out := source.NewOutput(p, cursor)
	if err := guard(func() error { return p.item.Read(out) }); err != nil {
		return err
	}
	return out.Flush()
}

// Open implements source.Sink.
func (p *peek) Open(id string, resume bool) *session.Log {
	replay := new(session.Replay)
	log := session.NewLog(session.LogState{Header: session.Header{ID: id}}, replay)
	if resume {
		if stored, err := p.Store.Reopen(p.ctx, p.item.id, p.item.reader.Tool.ID, id, replay); err == nil {
			log = stored
		} else {
			p.stop = source.ErrRestart
		}
	}
	p.replays[log] = replay
	return log
}

// Unchanged implements source.Sink.
func (p *peek) Unchanged(id, fingerprint string) bool {
	stored, known := p.fingerprints[id]
	return known && stored == fingerprint
}

// Close implements source.Sink.
func (p *peek) Close(log *session.Log, _ string) error {
	replay, repo, tool := p.replays[log], git.Locate(log.CWD), p.item.reader.Tool.ID
	delete(p.replays, log)
	if p.stop != nil || log.Count == 0 || log.ID == "" || slices.ContainsFunc([]string{log.CWD, repo.Root, repo.Project}, p.excluded) {
		return p.stop
	}
	if forgotten, err := p.Store.Forgotten(p.ctx, tool, log.ID); forgotten || err != nil {
		return err
	}
	if log.UpdatedAt.IsZero() {
		log.Touch(p.item.ModTime)
	}
	s := &session.Session{Messages: replay.Branch(log.Head)}
	s.Info = session.Info{
		Header: log.Header, Outline: session.OutlineOf(s.Messages), Tool: tool, Ref: storage.LongRef(tool, log.ID)[:storage.RefLength],
		Project: repo.Project, Root: repo.Root, Path: p.item.Path,
	}
	if !p.yield(s) {
		p.stop = errEnough
	}
	return p.stop
}
