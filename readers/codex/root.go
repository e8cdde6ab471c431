package codex

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"baton/readers/internal/decode"
	"baton/readers/internal/jsonl"
	"baton/readers/internal/sqlitedb"
	"baton/readers/source"
)

// root is a CODEX_HOME: the rollouts, and what the files beside them say about each thread.
type root struct {
	dir, profile string
	titles       map[string]string
	// summariesStamp changes when the memories feature writes a summary, which is long after the thread's last line.
	summariesStamp string
	summaries      func() map[string]string
	imports        func() map[string]string
	rollouts       func() map[string][]*rollout
}

func openRoot(f *source.Finder, dir string) *root {
	r := &root{dir: dir, profile: f.Profile(dir, ".codex"), titles: map[string]string{}}
	index := filepath.Join(dir, "session_index.jsonl")
	f.Warn(index, jsonl.File(&source.Output{}, index, r.readTitle))
	r.summariesStamp = source.Stamp(filepath.Join(dir, "memories", "rollout_summaries"))
	databases := cmp.Or(f.Getenv("CODEX_SQLITE_HOME"), dir)
	r.summaries = sync.OnceValue(func() map[string]string { return readSummaries(databases) })
	r.imports, r.rollouts = sync.OnceValue(r.readImports), sync.OnceValue(r.rolloutsByID)
	return r
}

func (r *root) readTitle(line []byte) error {
	var entry struct {
		ID   string `json:"id"`
		Name string `json:"thread_name"`
	}
	err := decode.Record(line, &entry)
	if err == nil {
		r.titles[entry.ID] = entry.Name
	}
	return err
}

// readSummaries returns Codex's own summary of each thread. The table has moved between databases.
func readSummaries(dir string) map[string]string {
	summaries := map[string]string{}
	for _, name := range []string{"state_", "memories_"} {
		if path := newestDatabase(dir, name); path != "" {
			// The summaries are an extra: a thread is whole without one.
			_ = sqlitedb.Read(path, func(db *sqlitedb.DB) error {
				if table := db.Table("stage1_outputs"); table.Exists() {
					for row := range db.Rows(table.Select("thread_id", "rollout_summary")) {
						summaries[row.Text(0)] = strings.TrimSpace(row.Text(1))
					}
				}
				return nil
			})
		}
	}
	return summaries
}

// newestDatabase finds the file PREFIX<n>.sqlite with the highest n.
func newestDatabase(dir, prefix string) string {
	entries, _ := os.ReadDir(dir) // no folder, no database
	var versions []int
	for _, entry := range entries {
		rest, prefixed := strings.CutPrefix(entry.Name(), prefix)
		if n, err := strconv.Atoi(strings.TrimSuffix(rest, ".sqlite")); prefixed && err == nil {
			versions = append(versions, n)
		}
	}
	if len(versions) == 0 {
		return ""
	}
	return filepath.Join(dir, prefix+strconv.Itoa(slices.Max(versions))+".sqlite")
}

// readImports maps the threads that Codex imported from another agent to the files that they came from.
func (r *root) readImports() map[string]string {
	var log struct {
		Records []struct {
			Source string `json:"source_path"`
			Thread string `json:"imported_thread_id"`
		} `json:"records"`
	}
	origins := map[string]string{}
	if decode.File(nil, filepath.Join(r.dir, "external_agent_session_imports.json"), &log) == nil {
		for _, record := range log.Records {
			origins[record.Thread] = record.Source
		}
	}
	return origins
}
