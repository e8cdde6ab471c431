package platform

import (
	"os"

	"github.com/gofrs/flock"
)

// Locked reports whether a process holds a file's exclusive lock. It neither waits nor creates the file.
func Locked(path string) bool {
	lock := flock.New(path, flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return !free && err == nil
}
