// Package scan brings the index up to date with the tools' own storage. Work follows new bytes:
// a source is read only when it has changed, and an append-only one only from where it was left.
package scan

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"baton/internal/platform"
	"baton/readers/source"
	"baton/storage"
)

// Scanner scans into one index. It keeps nothing between calls.
type Scanner struct {
	Store   *storage.Store
	Readers []source.Reader
	Env     source.Env
	Rules   Rules
}

// Rules are the user's choices of what to index. Paths are absolute.
type Rules struct {
	Disabled    []string
	Excluded    []string
	MaxSessions int
	Roots       map[string][]string
}

// Progress is how far a scan has come.
type Progress struct {
	Done, Total           int   // sources
	DoneBytes, TotalBytes int64 // their sizes
	Waiting               bool  // for another process's scan
}

// Report is what a scan did.
type Report struct {
	Added     int
	Updated   int
	BytesRead int64
	// Warnings has all that is unreadable now, not only what this scan met.
	Warnings []source.Warning
	// Places has what each tool's reader found.
	Places []Place
}

// Place is where one tool's sessions were sought.
type Place struct {
	Tool     string
	Looked   []string
	Sealed   []source.Warning
	Unlisted []source.Warning // folders and files that are there but out of reach
}

// All indexes every source that has changed. It calls progress, unless that is nil, from one goroutine at a time.
func (s *Scanner) All(ctx context.Context, progress func(Progress)) (Report, error) {
	var report Report
	if progress == nil {
		progress = func(Progress) {}
	}
	if err := s.ApplyRules(ctx); err != nil {
		return report, err
	}
	early := func(items []item) error { return s.read(ctx, slices.Values(items), &report, func(item) {}) }
	found, err := s.catchUp(ctx, query{readers: everyReader, early: early}, &report, progress)
	if err != nil {
		return report, err
	}
	report.Places = found.owners.places
	// The sessions just read may have run in projects that were not known, and those may hold stores.
	if report.Added+report.Updated > 0 {
		if found, err = s.catchUp(ctx, query{readers: usesProjects}, &report, progress); err != nil {
			return report, err
		}
		for _, place := range found.owners.places {
			report.Places[slices.IndexFunc(report.Places, func(p Place) bool { return p.Tool == place.Tool })] = place
		}
	}
	for _, place := range report.Places {
		report.Warnings = append(report.Warnings, place.Unlisted...)
	}
	faulty, err := s.Store.FaultySources(ctx, false)
	for _, record := range faulty {
		if !slices.Contains(s.Rules.Disabled, record.Tool) {
			report.Warnings = append(report.Warnings, source.Warning{Path: record.Path, Message: record.Warning})
		}
	}
	return report, err
}

func (s *Scanner) catchUp(ctx context.Context, q query, report *Report, progress func(Progress)) (*survey, error) {
	found, err := s.discover(ctx, q)
	if err != nil {
		return nil, err
	}
	if found.behind() {
		lock, err := s.takeTurn(ctx, q, found, progress)
		if err != nil {
			return nil, err
		}
		defer lock.Close()
		items, status := s.work(found)
		err = s.read(ctx, items, report, func(it item) {
			status.Done, status.DoneBytes = status.Done+1, min(status.DoneBytes+it.Size, status.TotalBytes)
			progress(status)
		})
		if err != nil {
			return nil, err
		}
		if err := s.Store.Sweep(ctx); err != nil {
			return nil, err
		}
	}
	return found, s.retire(ctx, found)
}

func (s *Scanner) turnLock() string { return s.Store.Path() + ".scan.lock" }

// Underway reports whether a whole scan is reading now, in any process.
func (s *Scanner) Underway() bool { return platform.Locked(s.turnLock()) }

// takeTurn lets one process scan at a time; the others then find the work done.
func (s *Scanner) takeTurn(ctx context.Context, q query, found *survey, progress func(Progress)) (*flock.Flock, error) {
	const retryInterval = 20 * time.Millisecond
	lock := flock.New(s.turnLock())
	if locked, err := lock.TryLock(); locked || err != nil {
		return lock, err
	}
	progress(Progress{Waiting: true})
	if _, err := lock.TryLockContext(ctx, retryInterval); err != nil {
		return nil, err
	}
	fresh, err := s.discover(ctx, q)
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	*found = *fresh
	return lock, nil
}

// ApplyRules hides and shows stored sessions when the rules have changed since they were last applied.
func (s *Scanner) ApplyRules(ctx context.Context) error {
	const setting = "scan.rules"
	var rules string
	if r := s.Rules; len(r.Disabled)+len(r.Excluded)+r.MaxSessions > 0 {
		rules = fmt.Sprintf("%q %q %d", r.Disabled, r.Excluded, r.MaxSessions)
	}
	if applied, err := s.Store.Setting(ctx, setting); err != nil || applied == rules {
		return err
	}
	if err := s.hide(ctx); err != nil {
		return err
	}
	return s.Store.SetSetting(ctx, setting, rules)
}

func (s *Scanner) hide(ctx context.Context) error {
	return s.Store.Hide(ctx, s.Rules.Disabled, s.Rules.Excluded, s.Rules.MaxSessions)
}
