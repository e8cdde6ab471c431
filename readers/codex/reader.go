// Package codex reads the sessions of Codex.
package codex

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"baton/readers/internal/jsonl"
	"baton/readers/session"
	"baton/readers/source"
)

// Reader describes Codex and finds its sessions.
func Reader() source.Reader {
	return source.Reader{
		Tool:     session.Tool{ID: "codex", Name: "Codex", Label: "codex"},
		Version:  1,
		Discover: discover,
		Streams:  true,
		Running:  running,
		Caller:   func(env source.Env) string { return env.Getenv("CODEX_THREAD_ID") },
	}
}

func roots(env source.Env) []string {
	return []string{env.Dir("CODEX_HOME", ".codex"), env.InHome(".codex")}
}

func discover(f *source.Finder) {
	for _, dir := range f.Roots(roots(f.Env)...) {
		r := openRoot(f, dir)
		listed := r.listRollouts(f, append([]string{f.Only}, f.SubAgents...)...)
		// A thread's id starts with its time, so the newest come first.
		slices.SortStableFunc(listed, func(a, b *rollout) int { return strings.Compare(b.thread, a.thread) })
		for len(listed) > 0 {
			id, count := listed[0].thread, 1
			for count < len(listed) && listed[count].thread == id {
				count++
			}
			if files := distinct(f, listed[:count]); len(files) > 0 {
				slices.SortFunc(files, byAge)
				f.Add((&thread{root: r, id: id, files: files}).source())
			}
			clear(listed[:count])
			listed = listed[count:]
		}
	}
}

// thread is one session: its files, the live one last.
type thread struct {
	root  *root
	id    string
	files []*rollout
}

func (t *thread) live() *rollout { return t.files[len(t.files)-1] }

func (t *thread) source() source.Source {
	live := t.live()
	return source.Source{
		Path: live.path, Key: t.root.dir + ":" + t.id, ID: t.id, Size: live.size, ModTime: live.modTime,
		Stamp: t.root.titles[t.id] + t.earlierStamp() + t.root.summariesStamp,
		Read:  t.read,
		Dir:   t.dir,
	}
}

// earlierStamp changes with the files before the live one.
func (t *thread) earlierStamp() string {
	var stamp []byte
	for _, file := range t.files[:len(t.files)-1] {
		stamp = fmt.Appendf(stamp, ";%d@%d", file.size, file.modTime.UnixNano())
	}
	return string(stamp)
}

func (t *thread) dir() string {
	if !t.live().appendable() {
		return ""
	}
	return jsonl.First(t.live().path, func(line []byte) string { return gjson.GetBytes(line, "payload.cwd").Str })
}
