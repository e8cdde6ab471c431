// Package pi reads the sessions of Pi and of its pi-subagents extension.
package pi

import (
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"baton/readers/internal/decode"
	"baton/readers/internal/jsonl"
	"baton/readers/session"
	"baton/readers/source"
)

const (
	extension = ".jsonl"
	// A child lies three folders below its parent's, and may have children of its own.
	maxDepth = 10
)

// Reader describes Pi and finds its sessions.
func Reader() source.Reader {
	return source.Reader{
		Tool:     session.Tool{ID: "pi", Name: "Pi", Label: "pi"},
		Version:  1,
		Discover: discover,
		Streams:  true,
		Caller:   func(env source.Env) string { return env.Getenv("PI_SESSION_ID") },
	}
}

func discover(f *source.Finder) {
	chosen := f.Expand(f.Dir("PI_CODING_AGENT_DIR", ".pi", "agent"))
	profile, unprofiled := f.Profile(chosen, ".pi", "agent"), f.InHome(".pi", "agent", "sessions")
	seen := map[string]bool{}
	for _, root := range f.Roots(
		f.Expand(f.Getenv("PI_CODING_AGENT_SESSION_DIR")), configuredDir(f.Env, chosen), filepath.Join(chosen, "sessions"), unprofiled,
	) {
		f.Walk(filepath.Clean(root), maxDepth, isTranscript, func(path string, info fs.FileInfo) {
			if seen[path] { // one root may lie inside another
				return
			}
			seen[path] = true
			t := transcript{path: path, root: root, id: idOf(path)}
			if root != unprofiled {
				t.profile = profile
			}
			s := source.File(path, info)
			s.ID, s.Read = t.id, t.read
			s.Dir = func() string { return headerField(path, "cwd") }
			f.Add(s)
		})
	}
}

// pi-subagents keeps a copy of each child's messages as NAME_transcript.jsonl.
func isTranscript(name string) bool {
	return strings.HasSuffix(name, extension) && !strings.HasSuffix(name, "_transcript"+extension)
}

func configuredDir(env source.Env, agentDir string) string {
	var settings struct {
		SessionDir string `json:"sessionDir"`
	}
	if decode.File(nil, filepath.Join(agentDir, "settings.json"), &settings) != nil {
		return ""
	}
	if dir := env.Expand(settings.SessionDir); filepath.IsAbs(dir) {
		return dir
	}
	return ""
}

// idOf reads the id in a name TIME_ID. The path may come from another platform.
func idOf(path string) string {
	name := strings.TrimSuffix(path[strings.LastIndexAny(path, `/\`)+1:], extension)
	if at, id, _ := strings.Cut(name, "_"); len(at) > len("2006-01-02T") && at[4] == '-' && at[10] == 'T' {
		return id
	}
	return ""
}

func headerField(path, name string) string {
	return jsonl.First(path, func(line []byte) string {
		if gjson.GetBytes(line, "type").Str != "session" {
			return ""
		}
		return gjson.GetBytes(line, name).Str
	})
}

// transcript is one session's file.
type transcript struct {
	path, root, profile string
	id                  string // from the file's name; a child's has none
}

// parent tells a child from a fork by where it lies: in the folder named after its parent's file.
func (t transcript) parent() string {
	for dir := filepath.Dir(t.path); len(dir) > len(t.root); dir = filepath.Dir(dir) {
		if id := idOf(dir); id != "" {
			return id
		}
		if id := headerField(dir+extension, "id"); id != "" {
			return id
		}
	}
	return ""
}
