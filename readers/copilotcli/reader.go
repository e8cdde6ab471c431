// Package copilotcli reads the sessions of GitHub Copilot CLI.
package copilotcli

import (
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"

	"baton/readers/internal/process"
	"baton/readers/session"
	"baton/readers/source"
)

// Each layout replaced the one before it, and may have left its files behind.
const (
	rankHistory = iota
	rankFlat
	rankFolder
)

// Reader describes Copilot CLI and finds its sessions.
func Reader() source.Reader {
	return source.Reader{
		Tool:     session.Tool{ID: "copilot_cli", Name: "Copilot CLI", Label: "copilot"},
		Version:  1,
		Discover: discover,
		Streams:  true,
		Running:  running,
		Caller:   func(env source.Env) string { return env.Getenv("COPILOT_AGENT_SESSION_ID") },
	}
}

func roots(env source.Env) []string {
	return []string{env.Getenv("COPILOT_HOME"), env.InHome(".copilot")}
}

func discover(f *source.Finder) {
	for _, root := range f.Roots(roots(f.Env)...) {
		profile := f.Profile(root, ".copilot")
		state := filepath.Join(root, "session-state")
		for _, entry := range f.List(state) {
			file := eventsFile{path: filepath.Join(state, entry.Name()), profile: profile}
			var flat bool
			if file.id, flat = strings.CutSuffix(entry.Name(), ".jsonl"); !flat {
				file.folder, file.path = file.path, filepath.Join(file.path, "events.jsonl")
			}
			if info, ok := f.File(file.path); ok {
				f.Add(file.source(info))
			}
		}
		f.Walk(filepath.Join(root, "history-session-state"), 0, source.Suffix(".json"), func(path string, info fs.FileInfo) {
			s := source.File(path, info)
			s.Rank, s.Read = rankHistory, func(out *source.Output) error { return readHistory(out, path, profile, info.ModTime()) }
			f.Add(s)
		})
	}
}

func (f eventsFile) source(info fs.FileInfo) source.Source {
	s := source.File(f.path, info)
	s.ID, s.HoldsSubAgents, s.Rank, s.Read = f.id, true, rankFlat, f.read
	if f.folder != "" {
		s.Rank = rankFolder
		// The task list changes only through a tool call, which the events show.
		s.Stamp = source.Stamp(filepath.Join(f.folder, workspaceFile))
		s.Dir = func() string { return readWorkspace(f.folder).CWD }
	}
	return s
}

// A process keeps inuse.PID.lock in the folder of the session that it has open.
func running(env source.Env) []string {
	var ids []string
	f := source.Finder{Env: env}
	for _, root := range f.Existing(roots(env)...) {
		for _, folder := range f.Dirs(filepath.Join(root, "session-state")) {
			for _, entry := range f.List(folder) {
				digits, locked := strings.CutSuffix(strings.TrimPrefix(entry.Name(), "inuse."), ".lock")
				if pid, err := strconv.Atoi(digits); locked && err == nil && process.Alive(pid) {
					ids = append(ids, filepath.Base(folder))
				}
			}
		}
	}
	return ids
}
