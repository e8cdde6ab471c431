package scan

import (
	"context"
	"errors"
	"slices"
	"strings"

	"baton/internal/git"
	"baton/readers/session"
	"baton/readers/source"
	"baton/storage"
)

// These scans index only what one session needs, and do not wait for another process's scan.

// Refresh brings a session that the index already has up to date.
func (s *Scanner) Refresh(ctx context.Context, tool, id string) error {
	sourceID, err := s.Store.SourceOf(ctx, tool, id)
	if err != nil {
		return err
	}
	needs := func(it item) bool { return it.id == sourceID || mayHold(id)(it) }
	found, err := s.discover(ctx, query{readers: readerOf(tool), only: id, needs: needs})
	if err != nil {
		return err
	}
	if err := s.readSome(ctx, found.changedCopies(func(it item) bool { return it.id == sourceID || it.ID == id })); err != nil {
		return err
	}
	if _, covered := found.covered[sourceID]; found.present[sourceID] && !covered {
		return nil
	}
	if found.stored, err = s.Store.SignaturesOf(ctx, []int64{sourceID}); err != nil {
		return err
	}
	return s.retire(ctx, found)
}

// mayHold picks a session's own sources, and the stores of many.
func mayHold(id string) func(item) bool {
	return func(it item) bool { return it.ID == id || it.ID == "" }
}

// changedCopies is changed for the sources of one session, with the stores of many that may have a better copy of it.
func (v *survey) changedCopies(holds func(item) bool) []item {
	best := map[*source.Reader]int{}
	for _, it := range v.items {
		if holds(it) {
			if rank, known := best[it.reader]; !known || it.Rank > rank {
				best[it.reader] = it.Rank
			}
		}
	}
	return slices.DeleteFunc(v.changed(), func(it item) bool {
		rank, known := best[it.reader]
		better := known && it.ID == "" && it.Rank > rank
		return !holds(it) && !better
	})
}

// SubAgents indexes these sub-agents of a session, where they are new or have changed.
func (s *Scanner) SubAgents(ctx context.Context, tool, parent string, ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	needs := func(it item) bool { return slices.Contains(ids, it.ID) }
	found, err := s.discover(ctx, query{readers: readerOf(tool), only: parent, subAgents: ids, needs: needs})
	if err != nil {
		return err
	}
	return s.readSome(ctx, found.changed())
}

// Find indexes every source that may hold a session whose id or ref starts with name.
// An empty tool means any.
func (s *Scanner) Find(ctx context.Context, tool, name string) error {
	survey := func(only string, needs func(item) bool) (*survey, error) {
		return s.discover(ctx, query{
			// Other tools' readers run too: one of them may cover this tool's source.
			readers: func(r *source.Reader) bool { return tool == "" || r.Tool.ID == tool || !r.UsesProjects },
			only:    only,
			needs:   func(it item) bool { return (tool == "" || it.reader.Tool.ID == tool) && needs(it) },
		})
	}
	found, err := survey(name, mayHold(name))
	if err != nil {
		return err
	}
	if slices.ContainsFunc(found.items, func(it item) bool { return it.ID == name }) {
		return s.readSome(ctx, found.changedCopies(func(it item) bool { return it.ID == name }))
	}
	lower := strings.ToLower(name)
	found, err = survey("", func(it item) bool {
		return it.ID == "" || it.HoldsSubAgents || strings.HasPrefix(strings.ToLower(it.ID), lower) || strings.HasPrefix(storage.LongRef(it.reader.Tool.ID, it.ID), lower)
	})
	if err != nil {
		return err
	}
	return s.readSome(ctx, found.changed())
}

// Latest indexes sources, newest first, until none that is left can hold a later session of
// the worktree than the one it has, and returns that: see storage.Store.Latest.
func (s *Scanner) Latest(ctx context.Context, root string, tools ...string) (session.Info, error) {
	found, err := s.discover(ctx, query{readers: everyReader})
	if err != nil {
		return session.Info{}, err
	}
	pending := found.changed()
	slices.SortFunc(pending, newestFirst)
	roots := map[string]string{}
	elsewhere := func(it item) bool {
		if it.Dir == nil {
			return false
		}
		dir := it.Dir()
		if _, known := roots[dir]; !known {
			roots[dir] = git.Locate(dir).Root
		}
		return dir != "" && roots[dir] != root
	}
	for size := 1; ; size *= 2 {
		best, err := s.Store.Latest(ctx, root, tools...)
		if err != nil && !errors.Is(err, storage.ErrNotFound) {
			return best, err
		}
		settled := err == nil && !best.Headless
		var batch []item
		for ; len(pending) > 0 && len(batch) < size; pending = pending[1:] {
			if it := pending[0]; settled && it.ModTime.Before(best.UpdatedAt) && it.Path != best.Path {
				continue
			} else if !elsewhere(it) {
				batch = append(batch, it)
			}
		}
		if len(batch) == 0 {
			return best, err
		}
		if err := s.readSome(ctx, batch); err != nil {
			return best, err
		}
	}
}
