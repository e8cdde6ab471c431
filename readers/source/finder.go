package source

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// Warning is something that could not be read. It never stops a scan.
type Warning struct {
	Path    string `json:"path"`
	Message string `json:"message"`
}

// Finder is what a reader's Discover works with, and collects what it finds.
type Finder struct {
	Env
	// Extra holds the further roots that the user configured for this tool.
	Extra []string
	// Projects lists the known project folders: every session's directory and repository,
	// and the folders under BATON_PROJECT_ROOTS. It needs Reader.UsesProjects.
	Projects []string
	// Only, when set, is the id of the one session that is sought. A reader may then leave out the others.
	Only string
	// SubAgents are the ids of that session's sub-agents that are sought with it.
	SubAgents []string
	// Take, when set, gets each source in place of Sources, and may read it at once. It needs Reader.Streams.
	Take func(Source)

	Sources []Source
	Looked  []string
	Listed  []string // the folders whose entries decide what is found
	// Warnings name what is there but could not be listed. Sessions under such a path are not taken for deleted.
	Warnings []Warning
	// Sealed names stores that are encrypted or empty by design, with a count and what to do.
	Sealed []Warning
}

// Roots returns those of the given folders, and of the user's extra ones, that exist, each once.
func (f *Finder) Roots(dirs ...string) []string {
	return f.Existing(append(dirs[:len(dirs):len(dirs)], f.Extra...)...)
}

// Existing returns the paths that exist, each once even through links, and notes that it looked there.
func (f *Finder) Existing(paths ...string) []string {
	var found []string
	var seen []fs.FileInfo
	for _, path := range paths {
		if path == "" {
			continue
		}
		if !slices.Contains(f.Looked, path) {
			f.Looked = append(f.Looked, path)
		}
		info, ok := f.Stat(path)
		if ok && !slices.ContainsFunc(seen, func(other fs.FileInfo) bool { return os.SameFile(info, other) }) {
			found, seen = append(found, path), append(seen, info)
		}
	}
	return found
}

// Add reports a source.
func (f *Finder) Add(s Source) {
	if s.Key == "" {
		s.Key = s.Path
	}
	if f.Take != nil {
		f.Take(s)
	} else {
		f.Sources = append(f.Sources, s)
	}
}

// Warn reports an error, unless it only says that the path is absent.
func (f *Finder) Warn(path string, err error) {
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
		f.Warnings = append(f.Warnings, Warning{path, err.Error()})
	}
}

// Stat follows links. An absent path is no fault; any other error becomes a warning.
func (f *Finder) Stat(path string) (fs.FileInfo, bool) {
	info, err := os.Stat(path)
	f.Warn(path, err)
	return info, err == nil
}

// File is Stat for a regular file.
func (f *Finder) File(path string) (fs.FileInfo, bool) {
	info, ok := f.Stat(path)
	return info, ok && info.Mode().IsRegular()
}

// List returns a folder's entries by name. An absent folder is empty; any other error becomes a warning.
func (f *Finder) List(dir string) []fs.DirEntry {
	entries, err := os.ReadDir(dir)
	if f.Warn(dir, err); err == nil {
		f.Listed = append(f.Listed, dir)
	}
	return entries
}

// Dirs returns the paths of the folders in dir, linked ones included.
func (f *Finder) Dirs(dir string) []string {
	var dirs []string
	for _, entry := range f.List(dir) {
		if path := filepath.Join(dir, entry.Name()); f.isDir(path, entry) {
			dirs = append(dirs, path)
		}
	}
	return dirs
}

// Walk visits the regular files whose name match accepts, in dir and up to depth folders below it.
// It follows links; the depth ends loops.
func (f *Finder) Walk(dir string, depth int, match func(name string) bool, visit func(path string, info fs.FileInfo)) {
	f.WalkNames(dir, depth, match, func(path string) {
		if info, ok := f.File(path); ok {
			visit(path, info)
		}
	})
}

// WalkNames is Walk without the stat, so what it visits may be no regular file.
func (f *Finder) WalkNames(dir string, depth int, match func(name string) bool, visit func(path string)) {
	for _, entry := range f.List(dir) {
		path := dir + string(filepath.Separator) + entry.Name()
		if depth > 0 && f.isDir(path, entry) {
			f.WalkNames(path, depth-1, match, visit)
		} else if match(entry.Name()) {
			visit(path)
		}
	}
}

func (f *Finder) isDir(path string, entry fs.DirEntry) bool {
	if entry.Type()&fs.ModeSymlink == 0 {
		return entry.IsDir()
	}
	info, ok := f.Stat(path)
	return ok && info.IsDir()
}

// Suffix matches, for Walk, the names that end in one of the suffixes.
func Suffix(suffixes ...string) func(string) bool {
	return func(name string) bool {
		return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
	}
}

// Stamp sums up the size and time of side files, for Source.Stamp.
func Stamp(paths ...string) string {
	var stamp []byte
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			stamp = fmt.Appendf(stamp, "%d@%d", info.Size(), info.ModTime().UnixNano())
		}
		stamp = append(stamp, ';')
	}
	return string(stamp)
}
