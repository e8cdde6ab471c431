// Package readertest runs readers into memory, and holds the suite that every reader must pass.
package readertest

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"baton/readers/internal/jsonl"
	"baton/readers/session"
	"baton/readers/source"
)

var scrub = sync.OnceFunc(func() { jsonl.Scrub = true })

// Env is a platform with the given home and variables.
func Env(goos, home string, variables map[string]string) source.Env {
	return source.Env{OS: goos, Home: home, Getenv: func(name string) string { return variables[name] }}
}

// Index stands in for baton's index: it remembers cursors and fingerprints from one Scan to the next.
type Index struct {
	Reader   source.Reader
	Env      source.Env
	Projects []string
	Only     string // see source.Finder

	// Of the last Scan.
	Finder    *source.Finder
	BytesRead int64
	Warnings  []source.Warning
	Unknown   map[string]int

	sources map[string]*memorySource
}

// Scan reads what has changed and returns all sessions, ordered by id.
func (x *Index) Scan(tb testing.TB) []session.Session {
	tb.Helper()
	scrub()
	x.Finder = &source.Finder{Env: x.Env, Projects: x.Projects, Only: x.Only}
	x.BytesRead, x.Warnings, x.Unknown = 0, nil, map[string]int{}
	if x.sources == nil {
		x.sources = map[string]*memorySource{}
	}
	x.discover()
	slices.SortStableFunc(x.Finder.Sources, func(a, b source.Source) int { return cmp.Compare(a.Rank, b.Rank) })
	byID := map[string]session.Session{}
	for _, src := range x.Finder.Sources {
		for id, stored := range x.read(src).sessions {
			if stored.state.Count > 0 {
				byID[id] = stored.session(x.Reader.Tool.ID, src.Path)
			}
		}
	}
	return slices.SortedFunc(maps.Values(byID), func(a, b session.Session) int { return cmp.Compare(a.ID, b.ID) })
}

// discover holds a reader that streams to its word, by reading each source before the next is found.
func (x *Index) discover() {
	var taken []source.Source
	if x.Reader.Streams {
		x.Finder.Take = func(src source.Source) {
			x.read(src)
			taken = append(taken, src)
		}
	}
	x.Reader.Discover(x.Finder)
	x.Finder.Sources, x.Warnings = append(x.Finder.Sources, taken...), append(x.Warnings, x.Finder.Warnings...)
}

// StateSize is the size of the largest state that the reader has saved for a later scan.
func (x *Index) StateSize() int {
	size := 0
	for _, src := range x.sources {
		size = max(size, len(src.cursor.State))
	}
	return size
}

func (x *Index) read(src source.Source) *memorySource {
	old := cmp.Or(x.sources[src.Key], &memorySource{})
	if old.Path == src.Path && old.Size == src.Size && old.ModTime.Equal(src.ModTime) && old.Stamp == src.Stamp {
		return old
	}
	now, out, err := old.reread(src, old.cursor)
	if errors.Is(err, source.ErrRestart) {
		now, out, err = old.reread(src, source.Cursor{})
	}
	x.BytesRead += out.BytesRead
	maps.Copy(x.Unknown, out.Unknown)
	if fault := cmp.Or(err, out.FirstFault); fault != nil {
		x.Warnings = append(x.Warnings, source.Warning{Path: src.Path, Message: fault.Error()})
	}
	if err != nil {
		return old
	}
	x.sources[src.Key] = now
	return now
}

type memorySource struct {
	source.Source
	cursor   source.Cursor
	before   map[string]*memorySession
	open     map[string]*memorySession
	sessions map[string]*memorySession
}

func (s *memorySource) reread(src source.Source, cursor source.Cursor) (*memorySource, *source.Output, error) {
	now := &memorySource{Source: src, before: s.sessions, open: map[string]*memorySession{}, sessions: map[string]*memorySession{}}
	out := source.NewOutput(now, cursor)
	err := src.Read(out)
	if err == nil {
		err = out.Flush()
	}
	for id, stored := range s.sessions {
		if out.Resumed && now.sessions[id] == nil {
			now.sessions[id] = stored
		}
	}
	now.cursor = out.Cursor
	return now, out, err
}

func (s *memorySource) Open(id string, resume bool) *session.Log {
	stored := &memorySession{state: session.LogState{Header: session.Header{ID: id}}}
	if old := s.before[id]; resume && old != nil {
		stored.state, stored.entries, stored.tokens = old.state, slices.Clone(old.entries), old.tokens
	}
	stored.state.Calls, stored.state.Spent = slices.Clone(stored.state.Calls), slices.Clone(stored.state.Spent)
	s.open[id] = stored
	return session.NewLog(stored.state, stored)
}

func (s *memorySource) Unchanged(id, fingerprint string) bool {
	old := s.before[id]
	if old == nil || old.fingerprint != fingerprint {
		return false
	}
	s.sessions[id] = old
	return true
}

func (s *memorySource) Close(log *session.Log, fingerprint string) error {
	stored := s.open[log.ID]
	stored.state, stored.fingerprint = log.Checkpoint(), fingerprint
	s.sessions[log.ID] = stored
	return nil
}

type memorySession struct {
	state       session.LogState
	fingerprint string
	entries     []func(session.Journal)
	tokens      session.Tokens
}

// own copies strings as the index does, since a reader may have borrowed them from its buffer.
func own(fields ...*string) {
	for _, field := range fields {
		*field = strings.Clone(*field)
	}
}

func ownResult(r session.Result) session.Result {
	own(&r.Ref, &r.Output, &r.Failure, &r.Gist)
	return r
}

func (s *memorySession) Message(parent int, m *session.Message) {
	kept := *m
	own(&kept.Text, &kept.Model)
	kept.Calls = slices.Clone(m.Calls)
	for i := range kept.Calls {
		call := &kept.Calls[i]
		call.Paths, call.Result = slices.Clone(call.Paths), ownResult(call.Result)
		own(&call.ID, &call.Name, &call.Command, &call.Detail, &call.Input)
		for j := range call.Paths {
			own(&call.Paths[j])
		}
		for j := range call.Todos {
			own(&call.Todos[j].ID, &call.Todos[j].Text)
		}
	}
	s.entries = append(s.entries, func(j session.Journal) {
		fresh := kept
		fresh.Calls = slices.Clone(kept.Calls)
		j.Message(parent, &fresh)
	})
}

func (s *memorySession) Result(seq, call int, r *session.Result) {
	kept := ownResult(*r)
	s.entries = append(s.entries, func(j session.Journal) { j.Result(seq, call, &kept) })
}

func (s *memorySession) Spend(seq int, key uint64, u *session.Usage) {
	kept := *u
	own(&kept.Key, &kept.Model)
	s.tokens = s.tokens.Plus(u.Tokens)
	s.entries = append(s.entries, func(j session.Journal) { j.Spend(seq, key, &kept) })
}

func (s *memorySession) session(tool, path string) session.Session {
	var replay session.Replay
	for _, entry := range s.entries {
		entry(&replay)
	}
	messages := replay.Branch(s.state.Head)
	info := session.Info{Header: s.state.Header, Outline: session.OutlineOf(messages), Tool: tool, Path: path}
	if s.tokens != (session.Tokens{}) {
		info.Tokens = &s.tokens
	}
	return session.Session{Info: info, Messages: messages}
}
