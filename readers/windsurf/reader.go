// Package windsurf reads the transcripts that Windsurf writes for hooks. Its own history is encrypted.
package windsurf

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"baton/internal/text"
	"baton/readers/internal/vscode"
	"baton/readers/internal/wsl"
	"baton/readers/session"
	"baton/readers/source"
)

// Reader describes Windsurf and finds its sessions.
func Reader() source.Reader {
	return source.Reader{
		Tool:     session.Tool{ID: "windsurf", Name: "Windsurf", Label: "windsurf"},
		Version:  1,
		Discover: discover,
		Streams:  true,
	}
}

func discover(f *source.Finder) {
	readable := map[string]bool{}
	workspaces := sync.OnceValue(func() []string {
		return vscode.Folders(vscode.UserDirs(f.Env, "Windsurf", "Windsurf - Next", "Devin"))
	})
	for _, root := range f.Roots(slices.Concat(wsl.Homes(f.Env, ".windsurf"), wsl.Homes(f.Env, ".devin"))...) {
		f.Walk(filepath.Join(root, "transcripts"), 0, source.Suffix(".jsonl"), func(path string, info fs.FileInfo) {
			s := source.File(path, info)
			s.ID = strings.TrimSuffix(info.Name(), ".jsonl")
			s.Read = transcript{path, s.ID, s.ModTime, workspaces}.read
			readable[s.ID] = true
			f.Add(s)
		})
	}
	for _, dir := range f.Existing(wsl.Homes(f.Env, ".codeium", "windsurf", "cascade")...) {
		sealed := 0
		for _, entry := range f.List(dir) {
			if id, encrypted := strings.CutSuffix(entry.Name(), ".pb"); encrypted && !readable[id] {
				sealed++
			}
		}
		if sealed > 0 {
			f.Sealed = append(f.Sealed, source.Warning{Path: dir, Message: fmt.Sprintf(
				"%s encrypted by Windsurf. `baton install windsurf` has it write readable transcripts from now on; "+
					"copy an older one there and run `baton paste --from clipboard`", text.Plural(sealed, "conversation"))})
		}
	}
}
