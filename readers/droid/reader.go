// Package droid reads the sessions of Factory's Droid.
package droid

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"baton/readers/internal/jsonl"
	"baton/readers/session"
	"baton/readers/source"
)

// Reader describes Droid and finds its sessions.
func Reader() source.Reader {
	return source.Reader{
		Tool:     session.Tool{ID: "droid", Name: "Droid", Label: "droid"},
		Version:  1,
		Discover: discover,
		Streams:  true,
	}
}

func discover(f *source.Finder) {
	for _, root := range f.Roots(f.Getenv("FACTORY_DIR"), f.InHome(".factory")) {
		sessions := filepath.Join(root, "sessions")
		f.Walk(sessions, 1, source.Suffix(".jsonl"), func(path string, info fs.FileInfo) {
			t := transcript{path, strings.TrimSuffix(info.Name(), ".jsonl"), f.Profile(root, ".factory")}
			s := source.File(path, info)
			s.ID, s.Stamp, s.Read, s.Dir = t.id, source.Stamp(t.settingsPath()), t.read, t.dir
			if filepath.Dir(path) != sessions { // the folders for projects came later
				s.Rank = 1
			}
			f.Add(s)
		})
	}
}

func (t transcript) dir() string {
	return jsonl.First(t.path, func(line []byte) string {
		return cmp.Or(gjson.GetBytes(line, "lastCwd").Str, gjson.GetBytes(line, "cwd").Str)
	})
}
