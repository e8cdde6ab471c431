// Package opencode reads the sessions of OpenCode and its forks, in three generations of storage:
// a tree of JSON files, the tables of 1.x and those of 2.x.
package opencode

import (
	"path/filepath"
	"slices"
	"strings"

	"baton/readers/internal/sqlitedb"
	"baton/readers/session"
	"baton/readers/source"
)

// A database that imported the tree left its files behind.
const (
	rankTree = iota
	rankDatabase
)

// Reader describes OpenCode and finds its sessions.
func Reader() source.Reader {
	return source.Reader{
		Tool:    session.Tool{ID: "opencode", Name: "OpenCode", Label: "opencode"},
		Version: 1,
		Streams: true,
		Discover: func(f *source.Finder) {
			Layout{Folder: "opencode", Database: "opencode", Override: f.Getenv("OPENCODE_DB")}.Discover(f)
		},
	}
}

// Layout says where OpenCode, or a fork of it, keeps its data.
type Layout struct {
	Folder   string // in the XDG data folder, on every platform
	Database string // how the names of its databases start; a release channel may follow
	Override string // a further database: absolute, or relative to the folder
	Store    string // for Header.Store, in place of the generation
}

// Dir is the default data folder.
func (l Layout) Dir(env source.Env) string { return filepath.Join(env.XDGData(), l.Folder) }

// Discover finds the databases and the tree.
func (l Layout) Discover(f *source.Finder) {
	var databases []string
	for _, root := range f.Roots(l.Dir(f.Env)) {
		for _, entry := range f.List(root) {
			if name := entry.Name(); strings.HasPrefix(name, l.Database) && strings.HasSuffix(name, ".db") {
				databases = append(databases, filepath.Join(root, name))
			}
		}
		l.findTree(f, filepath.Join(root, "storage"))
	}
	// Of two databases with one session the earlier wins: the override, then the default before any channel's.
	slices.Reverse(databases)
	if override := l.Override; override != "" {
		if !filepath.IsAbs(override) {
			override = filepath.Join(l.Dir(f.Env), override)
		}
		databases = slices.Insert(databases, 0, override)
	}
	databases = f.Existing(databases...)
	for i, path := range databases {
		sqlitedb.Add(f, path, rankDatabase+len(databases)-i, l.readDatabase)
	}
}
