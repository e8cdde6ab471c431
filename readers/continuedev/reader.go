// Package continuedev reads the sessions of Continue's IDE extensions and of its CLI.
package continuedev

import (
	"io/fs"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"baton/readers/internal/decode"
	"baton/readers/internal/wsl"
	"baton/readers/session"
	"baton/readers/source"
)

const indexName = "sessions.json"

// Reader describes Continue and finds its sessions.
func Reader() source.Reader {
	return source.Reader{
		Tool:     session.Tool{ID: "continue", Name: "Continue", Label: "continue", Aliases: []string{"cn"}},
		Version:  1,
		Discover: discover,
		Streams:  true,
	}
}

// The index leaves sessions out, so the folder is listed; it only tells when each was created.
func discover(f *source.Finder) {
	for _, root := range f.Roots(append([]string{f.Getenv("CONTINUE_GLOBAL_DIR")}, wsl.Homes(f.Env, ".continue")...)...) {
		dir := filepath.Join(root, "sessions")
		created := sync.OnceValue(func() map[string]time.Time { return creationTimes(filepath.Join(dir, indexName)) })
		f.Walk(dir, 0, source.Suffix(".json"), func(path string, info fs.FileInfo) {
			if info.Name() != indexName {
				s := source.File(path, info)
				s.ID = strings.TrimSuffix(info.Name(), ".json")
				s.Read = file{path, s.ID, f.Profile(root, ".continue"), s.ModTime, created}.read
				f.Add(s)
			}
		})
	}
}

func creationTimes(index string) map[string]time.Time {
	var entries []struct {
		ID      string      `json:"sessionId"`
		Created decode.Time `json:"dateCreated"`
	}
	_ = decode.File(nil, index, &entries) // without it a session is as old as its file
	times := make(map[string]time.Time, len(entries))
	for _, entry := range entries {
		times[entry.ID] = entry.Created.Time
	}
	return times
}
