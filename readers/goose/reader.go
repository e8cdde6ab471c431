// Package goose reads the sessions of Goose.
package goose

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"strings"

	"baton/readers/internal/decode"
	"baton/readers/internal/jsonl"
	"baton/readers/internal/sqlitedb"
	"baton/readers/session"
	"baton/readers/source"
)

// The database imported the older files and left them in place.
const (
	rankFile = iota
	rankDatabase
)

// Reader describes Goose and finds its sessions.
func Reader() source.Reader {
	return source.Reader{
		Tool:     session.Tool{ID: "goose", Name: "Goose", Label: "goose"},
		Version:  1,
		Discover: discover,
		Streams:  true,
		Caller:   caller,
	}
}

// caller checks the id's shape, 20260701_1, since other programs set this variable too.
func caller(env source.Env) string {
	if id := env.Getenv("AGENT_SESSION_ID"); strings.IndexByte(id, '_') == len("20060102") && strings.Trim(id, "0123456789") == "_" {
		return id
	}
	return ""
}

func discover(f *source.Finder) {
	dirs := []string{filepath.Join(f.XDGData(), "goose")}
	if f.OS == "windows" {
		dirs = []string{filepath.Join(f.AppConfig(), "Block", "goose")}
	}
	for _, root := range f.Roots(append(dirs, f.Getenv("GOOSE_PATH_ROOT"))...) {
		for _, dir := range f.Existing(filepath.Join(root, "sessions"), filepath.Join(root, "data", "sessions")) {
			sqlitedb.Add(f, filepath.Join(dir, "sessions.db"), rankDatabase, readDatabase)
			f.Walk(dir, 0, source.Suffix(".jsonl"), func(path string, info fs.FileInfo) {
				s := source.File(path, info)
				s.Rank, s.Read = rankFile, func(out *source.Output) error { return readFile(out, path) }
				f.Add(s)
			})
		}
	}
}

// fileLine is the first line of a file from before 1.10, or a message.
type fileLine struct {
	message
	ID          string `json:"id"`
	WorkingDir  string `json:"working_dir"`
	Description string `json:"description"`
	Input       int64  `json:"accumulated_input_tokens"`
	Output      int64  `json:"accumulated_output_tokens"`
}

// readFile reads all of a file, since Goose rewrites its first line with every message.
func readFile(out *source.Output, path string) error {
	var w *writer
	var total session.Tokens
	name := strings.TrimSuffix(filepath.Base(path), ".jsonl")
	err := jsonl.File(out, path, func(data []byte) error {
		var line fileLine
		if err := decode.Tracked(out, data, &line); err != nil {
			return err
		}
		switch {
		case line.Role != "":
			if w == nil {
				w = &writer{out: out, log: out.Session(name)}
			}
			w.add(&line.message)
		case w == nil:
			w = &writer{out: out, log: out.Session(cmp.Or(line.ID, name))}
			w.log.CWD, w.log.Title = line.WorkingDir, line.Description
			total = session.Tokens{Input: line.Input, Output: line.Output}
		}
		return nil
	})
	if w != nil {
		w.log.Spend(session.Usage{Tokens: total})
	}
	return err
}
