package codex

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"baton/readers/source"
)

const (
	uuidLength = 36
	// The start of a UUIDv7 that holds its time.
	uuidTime = 13
	// Rollouts lie in sessions/YYYY/MM/DD.
	dateDepth = 3
)

// rollout is one file of a thread. A rewind starts another.
type rollout struct {
	path    string
	rewind  string // the id of a file that a rewind started
	thread  string
	size    int64
	modTime time.Time
}

func isRollout(name string) bool {
	return strings.HasPrefix(name, "rollout-") &&
		(strings.HasSuffix(name, ".jsonl") || strings.HasSuffix(name, ".jsonl.zst") || strings.HasSuffix(name, ".json"))
}

// newRollout reads the name rollout-TIME-THREAD[_ROLLOUT].
func newRollout(path string) *rollout {
	name, _, _ := strings.Cut(filepath.Base(path), ".json")
	first, second, _ := strings.Cut(name, "_")
	return &rollout{path: path, rewind: second, thread: first[max(len("rollout-"), len(first)-uuidLength):]}
}

// id is what a history_base refers to.
func (r *rollout) id() string { return cmp.Or(r.rewind, r.thread) }

// The time in a name is local and can step back. A rewind's id is a UUIDv7, which cannot.
func byAge(a, b *rollout) int { return strings.Compare(a.rewind, b.rewind) }

func (r *rollout) appendable() bool { return strings.HasSuffix(r.path, ".jsonl") }

// listRollouts returns the rollouts whose names have one of the ids in them, without size and time.
func (r *root) listRollouts(f *source.Finder, ids ...string) (listed []*rollout) {
	match := func(name string) bool {
		return isRollout(name) && slices.ContainsFunc(ids, func(id string) bool { return strings.Contains(name, id) })
	}
	for _, folder := range []string{"sessions", "archived_sessions"} {
		f.WalkNames(filepath.Join(r.dir, folder), dateDepth, match, func(path string) { listed = append(listed, newRollout(path)) })
	}
	return listed
}

// distinct returns each of a few listed rollouts once, with its size and time. A plain file beats its compressed copy.
func distinct(f *source.Finder, listed []*rollout) (files []*rollout) {
	for _, name := range listed {
		info, ok := f.File(name.path)
		if !ok {
			continue
		}
		file := *name
		file.size, file.modTime = info.Size(), info.ModTime()
		if at := slices.IndexFunc(files, func(other *rollout) bool { return other.id() == file.id() }); at < 0 {
			files = append(files, &file)
		} else if twin := files[at]; file.appendable() && (!twin.appendable() || file.size > twin.size) {
			files[at] = &file
		}
	}
	return files
}

func (r *root) rolloutsByID() map[string][]*rollout {
	byID := map[string][]*rollout{}
	for _, file := range r.listRollouts(new(source.Finder), "") {
		byID[file.id()] = append(byID[file.id()], file)
	}
	return byID
}

// rollout finds a file that another refers to, or nil.
func (r *root) rollout(id string) *rollout {
	if files := distinct(new(source.Finder), r.rollouts()[id]); len(files) > 0 {
		return files[0]
	}
	return nil
}
