// Package source is the contract between a tool's reader and the scan.
//
// A scan has two steps. Discover lists sources by stat calls alone, on every run of baton.
// Read parses one source, and runs only when that source has changed.
package source

import (
	"io/fs"
	"time"

	"baton/readers/session"
)

// Reader finds one tool's storage. It never writes there.
type Reader struct {
	Tool session.Tool
	// Version rises when the same bytes would now be read differently; all sources are then read again.
	Version  int
	Discover func(*Finder)
	// Streams says that a source is whole when Discover adds it, and that Discover never looks at
	// Finder.Sources. A long history then needs little memory, and its first sessions show early.
	Streams bool
	// UsesProjects fills Finder.Projects, and runs Discover again once a scan has stored sessions.
	UsesProjects bool
	// Running lists the sessions that a process of the tool has open. Optional.
	Running func(Env) []string
	// Caller names the session in which baton itself is running, if any. Optional.
	Caller func(Env) string
}

// Source is a unit of change: a transcript file, a folder of them or a database.
type Source struct {
	Path string
	// Key identifies the source within its tool, also after a move. It defaults to Path.
	Key string
	// ID is the session's id when the source holds one session and its name tells which.
	// One session is then found without reading any other.
	ID string
	// HoldsSubAgents says that a source with an ID has its session's sub-agents in it too.
	HoldsSubAgents bool

	Size    int64
	ModTime time.Time
	// Stamp is whatever else calls for a new Read when it changes: a side file's stat, a title.
	Stamp string
	// Rank decides which source a session is taken from when several hold it: the highest.
	Rank int
	// Covers lists files that another tool's reader also finds, and must leave to this source.
	Covers []string
	// Dir tells cheaply where the source's one session worked, or "". Optional.
	Dir func() string
	// Read parses the source. It may run at the same time as other sources' Read.
	Read func(*Output) error
}

// File starts a Source from a file's stat.
func File(path string, info fs.FileInfo) Source {
	return Source{Path: path, Size: info.Size(), ModTime: info.ModTime()}
}
