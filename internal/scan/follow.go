package scan

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"baton/readers/source"
)

// Follow is Watch that indexes a written transcript itself, and then calls indexed instead of changed.
// That costs the same however long the history is, while a scan looks at every file.
func (s *Scanner) Follow(ctx context.Context, changed, indexed func()) error {
	return s.watch(ctx, changed, indexed)
}

// owners is what is kept of a survey to tell which readers a file concerns.
type owners struct {
	places   []Place
	covering map[string]bool // tools whose sources include another tool's files
}

func (o owners) concerned(tool, path string) bool {
	holds := func(root string) bool { return strings.HasPrefix(path, root+string(filepath.Separator)) }
	return o.covering[tool] || slices.ContainsFunc(o.places, func(p Place) bool { return p.Tool == tool && slices.ContainsFunc(p.Looked, holds) })
}

// readWritten indexes the files that are sources of their own. It returns how many were, and how long the search for them took.
func (s *Scanner) readWritten(ctx context.Context, o owners, paths map[string]bool) (count int, cost time.Duration) {
	const mostFiles, uuidLength = 16, 36
	if len(paths) > mostFiles {
		return 0, 0
	}
	for path := range paths {
		// A transcript's name is its session's id, or ends in it. A wrong guess only makes a reader look further.
		stem, isTranscript := strings.CutSuffix(filepath.Base(path), ".jsonl")
		if !isTranscript {
			continue
		}
		// A source with another id was perhaps not surveyed whole.
		written := func(it item) bool { return it.Path == path && it.ID != "" && strings.HasSuffix(stem, it.ID) }
		concerned := func(r *source.Reader) bool { return o.concerned(r.Tool.ID, path) }
		start := time.Now()
		found, err := s.discover(ctx, query{readers: concerned, only: stem[max(0, len(stem)-uuidLength):], needs: written})
		cost += time.Since(start)
		// What fails here is left to a scan, which reports it.
		if err == nil && len(found.items) > 0 && s.readSome(ctx, found.changed()) == nil {
			count++
		}
	}
	return count, cost
}
