package scan

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
)

// awaited maps a folder to the entries whose creation would lead to a tool's first session.
type awaited map[string][]string

// await adds to the watched folders the nearest existing one above each place that is not there yet.
func (v *survey) await(folders map[string]bool) awaited {
	a := awaited{}
	if runtime.GOOS == "darwin" {
		return a // watching the home folder would open all that is in it; polling does the job
	}
	for _, place := range v.owners.places {
		for _, path := range place.Looked {
			missing := ""
			for ; path != filepath.Dir(path); missing, path = path, filepath.Dir(path) {
				if _, err := os.Stat(path); err == nil {
					break
				}
			}
			if missing != "" && (!folders[path] || a[path] != nil) {
				a[path], folders[path] = append(a[path], missing), true
			}
		}
	}
	return a
}

// ignores reports whether a file is an unrelated neighbour of what is awaited.
func (a awaited) ignores(file string) bool {
	entries := a[filepath.Dir(file)]
	return entries != nil && !slices.Contains(entries, file)
}
