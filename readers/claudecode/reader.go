// Package claudecode reads the sessions of Claude Code.
package claudecode

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/cespare/xxhash/v2"
	"github.com/tidwall/gjson"

	"baton/readers/internal/jsonl"
	"baton/readers/session"
	"baton/readers/source"
)

const (
	extension   = ".jsonl"
	agentPrefix = "agent-"
	// Workflows nest their sub-agents in subagents/workflows/RUN.
	subagentDepth = 3
	// Claude Code cuts a project folder's name here, and adds a hash.
	folderNameLength = 200
)

// Reader describes Claude Code and finds its sessions.
func Reader() source.Reader {
	return source.Reader{
		Tool:     session.Tool{ID: "claude_code", Name: "Claude Code", Label: "claude", Aliases: []string{"claude"}},
		Version:  1,
		Discover: discover,
		Streams:  true,
		Running:  Running,
		Caller:   Caller,
	}
}

// Roots lists the folders in which Claude Code may keep its files, the one in use first.
func Roots(env source.Env) []string {
	return []string{env.Dir("CLAUDE_CONFIG_DIR", ".claude"), env.InHome(".claude"), filepath.Join(env.XDGConfig(), "claude")}
}

func discover(f *source.Finder) {
	// A main session's file is found by its name; a sub-agent's only by a walk.
	if f.Only == "" || !filepath.IsLocal(f.Only) || !findTranscripts(f, visitOnly) {
		findTranscripts(f, walkProject)
	}
}

func findTranscripts(f *source.Finder, inProject func(f *source.Finder, dir string, visit func(Transcript, fs.FileInfo))) (found bool) {
	for _, root := range f.Roots(Roots(f.Env)...) {
		profile := f.Profile(root, ".claude")
		written := map[uint64]int64{} // by the id's hash, which holds on to no path
		for _, dir := range f.Dirs(filepath.Join(root, "projects")) {
			inProject(f, dir, func(t Transcript, info fs.FileInfo) {
				t.Profile, found = profile, true
				s := t.Source(info)
				id := xxhash.Sum64String(t.ID)
				if first, copied := written[id]; copied {
					rankCopy(&s, first)
				} else {
					s.Key, written[id] = root+":"+t.ID, s.ModTime.UnixNano()
				}
				f.Add(s)
			})
		}
	}
	return found
}

func visitOnly(f *source.Finder, dir string, visit func(Transcript, fs.FileInfo)) {
	if !visitFile(f, filepath.Join(dir, f.Only+extension), visit) || len(f.SubAgents) == 0 {
		return
	}
	Subagents(f, filepath.Join(dir, f.Only), visit)
	for _, id := range f.SubAgents { // older versions put them beside the session
		visitFile(f, filepath.Join(dir, filepath.Base(agentPrefix+id+extension)), visit)
	}
}

func visitFile(f *source.Finder, path string, visit func(Transcript, fs.FileInfo)) (found bool) {
	info, found := f.File(path)
	if found {
		visit(TranscriptAt(path), info)
	}
	return found
}

// rankCopy prefers, of two files of one session, the one written last.
func rankCopy(s *source.Source, firstWritten int64) {
	if s.Rank = -1; s.ModTime.UnixNano() > firstWritten {
		s.Rank = 1
	}
}

func walkProject(f *source.Finder, dir string, visit func(Transcript, fs.FileInfo)) {
	for _, entry := range f.List(dir) {
		path := dir + string(filepath.Separator) + entry.Name()
		if strings.HasSuffix(path, extension) {
			visitFile(f, path, visit)
		} else if !entry.Type().IsRegular() {
			Subagents(f, path, visit)
		}
	}
}

// Subagents visits the sub-agents' transcripts in a session's own folder, which lies beside its transcript.
func Subagents(f *source.Finder, sessionDir string, visit func(Transcript, fs.FileInfo)) {
	isAgent := func(name string) bool {
		return strings.HasPrefix(name, agentPrefix) && strings.HasSuffix(name, extension)
	}
	f.Walk(sessionDir+string(filepath.Separator)+"subagents", subagentDepth, isAgent, func(path string, info fs.FileInfo) {
		t := TranscriptAt(path)
		t.sessionDir = sessionDir
		visit(t, info)
	})
}

// Transcript is one file of Claude Code's records.
type Transcript struct {
	Path    string
	ID      string // of the session that it becomes
	Profile string
	// Parent replaces the recorded id of the session that started a sub-agent.
	Parent string
	// MapPath translates the paths of tool calls, for an agent that ran in a virtual machine.
	MapPath func(string) string

	subagent   bool
	sessionDir string
}

// TranscriptAt describes the transcript at path by its file name.
func TranscriptAt(path string) Transcript {
	stem := strings.TrimSuffix(path, extension)
	id, subagent := strings.CutPrefix(filepath.Base(stem), agentPrefix)
	return Transcript{Path: path, ID: id, subagent: subagent, sessionDir: stem}
}

// Source makes the transcript a source of its own.
func (t *Transcript) Source(info fs.FileInfo) source.Source {
	s := source.File(t.Path, info)
	s.ID, s.Read, s.Dir = t.ID, t.Read, t.dir
	return s
}

// dir is the first recorded folder, unless the file has since been moved to another project.
func (t *Transcript) dir() string {
	cwd := jsonl.First(t.Path, func(line []byte) string { return gjson.GetBytes(line, "cwd").Str })
	folder := filepath.Base(filepath.Dir(t.sessionDir))
	if strings.HasPrefix(letters(cwd), letters(folder[:min(len(folder), folderNameLength)])) &&
		(len(folder) > folderNameLength || len(letters(cwd)) == len(letters(folder))) {
		return cwd
	}
	return cmp.Or(relocation(t.Path), cwd)
}

// letters keeps what survives of a path in the name of its project folder.
func letters(s string) string {
	return strings.Map(func(r rune) rune {
		if r >= '0' && r <= '9' || r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' {
			return r
		}
		return -1
	}, s)
}

func relocation(path string) (cwd string) {
	_ = jsonl.File(&source.Output{}, path, func(line []byte) error { // an unreadable file is reported when it is read
		if leadingType(line) == "relocated" {
			cwd = gjson.GetBytes(line, "relocatedCwd").Str
		}
		return nil
	})
	return cwd
}
