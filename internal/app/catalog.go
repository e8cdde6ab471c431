package app

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"baton/internal/scan"
	"baton/internal/text"
	"baton/readers/session"
	"baton/storage"
)

// A session whose turn is open counts as live for this long after its last record.
const liveWindow = 2 * time.Minute

// Scan brings the whole index up to date. progress may be nil.
func (a *App) Scan(ctx context.Context, progress func(scan.Progress)) (scan.Report, error) {
	report, err := a.scanner.All(ctx, progress)
	for i := range report.Warnings {
		warning := &report.Warnings[i]
		warning.Path, warning.Message = text.Sanitize(warning.Path), a.Clean(warning.Message)
	}
	return report, err
}

// Scanning reports whether a Scan is reading now, in any process.
func (a *App) Scanning() bool { return a.scanner.Underway() }

// Watch calls changed whenever a Scan would find something new, until ctx ends.
func (a *App) Watch(ctx context.Context, changed func()) error { return a.scanner.Watch(ctx, changed) }

// Follow is Watch that indexes a written transcript itself, and then calls indexed instead of changed.
func (a *App) Follow(ctx context.Context, changed, indexed func()) error {
	return a.scanner.Follow(ctx, changed, indexed)
}

// Sessions lists sessions, newest first.
func (a *App) Sessions(ctx context.Context, filter storage.Filter) ([]session.Info, error) {
	infos, err := a.Store.Sessions(ctx, filter)
	return a.present(infos), err
}

// Info returns a session's catalog entry.
func (a *App) Info(ctx context.Context, tool, id string) (session.Info, error) {
	info, err := a.Store.Session(ctx, tool, id)
	if errors.Is(err, storage.ErrNotFound) {
		return info, fmt.Errorf("%w is named %s:%s; `baton ls` lists them", ErrNoSession, tool, id)
	}
	return a.present([]session.Info{info})[0], err
}

// present cleans catalog entries and marks the live ones, in place.
func (a *App) present(infos []session.Info) []session.Info {
	if len(infos) == 0 {
		return infos
	}
	running, now := a.Running(), a.Now()
	for i := range infos {
		infos[i].Live = running.Live(&infos[i], now)
		a.cleanInfo(&infos[i])
	}
	return infos
}

// Brief visits sessions, newest first, with only what a list shows: see storage.Store.Brief.
// They are not marked live, since a list that stays open must ask that again and again.
func (a *App) Brief(ctx context.Context, filter storage.Filter, visit func(*session.Info)) error {
	return a.Store.Brief(ctx, filter, func(info *session.Info) {
		a.cleanInfo(info)
		visit(info)
	})
}

// Running is the ids of the sessions that a process has open, by tool.
type Running map[string][]string

// Running asks the tools which sessions they have open.
func (a *App) Running() Running {
	running := Running{}
	for _, reader := range a.scanner.Readers {
		if reader.Running != nil {
			running[reader.Tool.ID] = reader.Running(a.Env)
		}
	}
	return running
}

// Live reports whether an agent is working in a session.
func (r Running) Live(info *session.Info, now time.Time) bool {
	working := info.Stop.Reason == "" && now.Sub(info.UpdatedAt).Abs() < liveWindow
	return !info.Gone && !info.Foreign && info.Tool != PastedTool && (working || slices.Contains(r[info.Tool], info.ID))
}

// cleanInfo leaves ids and folders exact, as they are used to find things; sanitize them for showing.
func (a *App) cleanInfo(info *session.Info) {
	for _, field := range [...]*string{&info.Title, &info.Name, &info.FirstPrompt, &info.LastPrompt, &info.Summary, &info.Synopsis, &info.Stop.Message, &info.Model, &info.Branch} {
		*field = a.Clean(*field)
	}
	info.Title = text.Line(info.Title, maxTitle)
}

const maxTitle = 200
