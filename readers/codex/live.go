package codex

import (
	"path/filepath"
	"strings"

	"baton/internal/platform"
	"baton/readers/source"
)

// running lists the threads whose writer lock is held. A crash leaves the file, but not the lock.
func running(env source.Env) []string {
	var ids []string
	finder := source.Finder{Env: env}
	for _, root := range finder.Existing(roots(env)...) {
		dir := filepath.Join(root, "thread-writer-locks")
		for _, entry := range finder.List(dir) {
			id, isLock := strings.CutSuffix(entry.Name(), ".lock")
			if isLock && len(id) == uuidLength && platform.Locked(filepath.Join(dir, entry.Name())) {
				ids = append(ids, id)
			}
		}
	}
	return ids
}
