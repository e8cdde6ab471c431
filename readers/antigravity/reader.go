// Package antigravity reads the conversations of Google Antigravity's IDE and CLI.
package antigravity

import (
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"baton/internal/text"
	"baton/readers/internal/sqlitedb"
	"baton/readers/session"
	"baton/readers/source"
)

// The values of Header.Store.
const (
	StoreCLI = "cli"
	StoreIDE = "ide"
)

// A conversation may be under several roots; the copy that has more to read wins.
const (
	rankArtifacts = 1 << iota
	rankDatabase
	rankTranscript
)

// Reader describes Antigravity and finds its sessions.
func Reader() source.Reader {
	return source.Reader{
		Tool:     session.Tool{ID: "antigravity", Name: "Antigravity", Label: "antigrav", Aliases: []string{"agy"}},
		Version:  1,
		Discover: discover,
	}
}

// conversation is the files that one root has for one id.
type conversation struct {
	*root
	source.Source
	transcript, database string
	encrypted            bool
	artifacts            []string
}

func discover(f *source.Finder) {
	roots := f.Roots(f.InHome(".gemini", "antigravity-cli"), f.InHome(".gemini", "antigravity-ide"), f.InHome(".gemini", "antigravity"))
	readable, sealed := map[string]bool{}, map[string]string{}
	for _, dir := range roots {
		for _, c := range newRoot(f.Env, dir).list(f) {
			if c.Rank >= rankDatabase {
				readable[c.ID] = true
			} else if c.encrypted {
				sealed[c.ID] = dir
			}
			c.Stamp += c.indexStamp(c.Rank < rankDatabase)
			c.Key, c.Read = filepath.Join(dir, c.ID), c.read
			f.Add(c.Source)
		}
	}
	maps.DeleteFunc(sealed, func(id, _ string) bool { return readable[id] })
	if len(sealed) > 0 {
		f.Sealed = append(f.Sealed, source.Warning{
			Path: filepath.Join(slices.Min(slices.Collect(maps.Values(sealed))), "conversations"),
			Message: fmt.Sprintf("%s encrypted by an older Antigravity: only titles, plans and task lists can be read. "+
				"To hand one off, copy it there and run `baton paste --from clipboard`", text.Plural(len(sealed), "conversation")),
		})
	}
}

func (r *root) list(f *source.Finder) []*conversation {
	byID := map[string]*conversation{}
	note := func(id string, file source.Source, rank int) *conversation {
		c := byID[id]
		if c == nil {
			c = &conversation{root: r, Source: source.Source{ID: id}}
			byID[id] = c
		}
		c.include(file, rank)
		return c
	}
	f.Walk(filepath.Join(r.dir, "conversations"), 0, source.Suffix(".db", ".pb"), func(path string, info fs.FileInfo) {
		if id, ok := strings.CutSuffix(info.Name(), ".db"); ok {
			note(id, sqlitedb.Source(path, info), rankDatabase).database = path
		} else {
			note(strings.TrimSuffix(id, ".pb"), source.File(path, info), 0).encrypted = true
		}
	})
	for _, brain := range f.Dirs(filepath.Join(r.dir, "brain")) {
		id := filepath.Base(brain)
		f.Walk(brain, 0, source.Suffix(".md"), func(path string, info fs.FileInfo) {
			c := note(id, source.File(path, info), rankArtifacts)
			c.artifacts = append(c.artifacts, path)
		})
		for _, name := range [...]string{"transcript_full.jsonl", cutTranscript} {
			path := filepath.Join(brain, ".system_generated", "logs", name)
			if info, ok := f.File(path); ok && info.Size() > 0 {
				note(id, source.File(path, info), rankTranscript).transcript = path
				r.watchForChildren(id, path, info.ModTime())
				break
			}
		}
	}
	return slices.SortedFunc(maps.Values(byID), func(a, b *conversation) int { return strings.Compare(a.ID, b.ID) })
}

// include makes a file part of the source, whose path is that of its best file.
func (c *conversation) include(file source.Source, rank int) {
	if c.Path == "" || rank > c.Rank {
		c.Path = file.Path
	}
	if file.ModTime.After(c.ModTime) {
		c.ModTime = file.ModTime
	}
	c.Rank, c.Size = c.Rank|rank, c.Size+file.Size
	c.Stamp += file.Stamp
}
