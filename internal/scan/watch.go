package scan

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	settleDelay = 100 * time.Millisecond
	// Polling catches what no watch covers. It and the looks after events stretch with their
	// own cost, so that a very large history does not keep a core busy.
	pollInterval = 30 * time.Second
	pollRest     = 1000
	eventRest    = 2
)

// Watch calls changed whenever a tool's storage has changed, until ctx ends. It does not scan.
func (s *Scanner) Watch(ctx context.Context, changed func()) error { return s.watch(ctx, changed, nil) }

func (s *Scanner) watch(ctx context.Context, changed, indexed func()) error {
	w := waiter{Scanner: s, indexed: indexed}
	// The system's watches can be used up; polling then does it all.
	watcher, err := fsnotify.NewWatcher()
	if err == nil {
		defer watcher.Close()
		w.events, w.faults = watcher.Events, watcher.Errors
	}
	var last int64
	for first := true; ; first = false {
		start := time.Now()
		found, err := s.discover(ctx, query{readers: everyReader})
		if err != nil {
			return cmp.Or(ctx.Err(), err)
		}
		cost := time.Since(start)
		folders := found.folders()
		w.awaited = found.await(folders)
		// What was written between the survey and a new watch has raised no event.
		again := watcher != nil && rewatch(watcher, folders)
		if found.digest != last && (!first || found.behind()) {
			changed()
		}
		last, w.owners = found.digest, found.owners
		if first && again {
			continue
		}
		if err := w.wait(ctx, cost, again); err != nil {
			return err
		}
	}
}

// waiter passes the time between two surveys.
type waiter struct {
	*Scanner
	events  <-chan fsnotify.Event
	faults  <-chan error
	indexed func() // nil leaves every change to the next survey
	owners  owners
	awaited awaited
}

// wait returns when the next survey is due, given the cost of the last.
func (w *waiter) wait(ctx context.Context, cost time.Duration, soon bool) error {
	rested := time.Now().Add(cost * eventRest)
	poll, delay, written := time.After(max(pollInterval, cost*pollRest)), settleDelay, map[string]bool{}
	var due, settled <-chan time.Time
	for {
		if soon && due == nil {
			due = time.After(time.Until(rested))
		}
		select {
		case event := <-w.events:
			if w.awaited.ignores(event.Name) {
				continue
			}
			if written[event.Name] = true; settled == nil {
				settled = time.After(delay) // lets a burst of events pass
			}
		case <-settled:
			count, spent := 0, time.Duration(0)
			if w.indexed != nil {
				count, spent = w.readWritten(ctx, w.owners, written)
			}
			if count > 0 {
				w.indexed()
			}
			soon, settled, delay = soon || count < len(written), nil, max(settleDelay, spent*eventRest)
			clear(written)
		case <-w.faults: //nolint:errcheck // whatever was lost, the next look finds
			soon = true
		case <-due:
			return nil
		case <-poll:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// folders picks what to watch: where the newest sources are, then the listed folders, shallow ones first.
func (v *survey) folders() map[string]bool {
	limit := 4096
	if runtime.GOOS != "linux" {
		limit = 48 // on macOS each file in a watched folder costs a descriptor
	}
	folders := map[string]bool{}
	newest := slices.SortedFunc(maps.Keys(v.written), func(a, b string) int { return cmp.Compare(v.written[b], v.written[a]) })
	for _, folder := range newest[:min(len(newest), limit/2)] {
		folders[filepath.Clean(folder)] = true
	}
	slices.SortFunc(v.listed, func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(b, a)) })
	for i := 0; i < len(v.listed) && len(folders) < limit; i++ {
		folders[v.listed[i]] = true
	}
	return folders
}

// rewatch reports whether it added a watch. A folder that cannot be watched is left to polling.
func rewatch(watcher *fsnotify.Watcher, folders map[string]bool) (added bool) {
	watched := watcher.WatchList()
	for _, folder := range watched {
		if !folders[folder] {
			_ = watcher.Remove(folder)
		}
		delete(folders, folder)
	}
	kept := len(watcher.WatchList())
	for folder := range folders {
		_ = watcher.Add(folder)
	}
	return len(watcher.WatchList()) > kept
}
