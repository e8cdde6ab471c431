package scan_test

import (
	"fmt"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"baton/internal/scan"
	"baton/readers/readertest"
	"baton/readers/session"
	"baton/readers/source"
	"baton/storage"
)

const longHistory = 2500

// history is a tool with many sessions, of which the first found is the oldest.
type history struct {
	scan.Scanner
	t     *testing.T
	edits int64
	reads atomic.Int64
	// atEnd runs when a survey has found the last source.
	atEnd func(*source.Finder)
}

func newHistory(t *testing.T) *history {
	t.Parallel()
	store, err := storage.Open(filepath.Join(t.TempDir(), "index.db"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = store.Close() })
	h := &history{t: t, atEnd: func(*source.Finder) {}}
	reader := source.Reader{Tool: session.Tool{ID: "tool"}, Streams: true, Discover: func(f *source.Finder) {
		for i := range longHistory {
			f.Add(h.source(i))
		}
		h.atEnd(f)
	}}
	h.Scanner = scan.Scanner{Store: store, Readers: []source.Reader{reader}, Env: readertest.Env("linux", t.TempDir(), nil)}
	return h
}

func (h *history) source(i int) source.Source {
	id := fmt.Sprint("s", i)
	return source.Source{Path: id, ID: id, Size: 1 + h.edits, ModTime: time.Unix(int64(1+i), 0), Read: func(out *source.Output) error {
		h.reads.Add(1)
		out.Session(id).Add(session.Message{Kind: session.Prompt, Text: fmt.Sprint("edit ", h.edits)})
		return nil
	}}
}

func (h *history) sessions(tool string) []session.Info {
	infos, err := h.Store.Sessions(h.t.Context(), storage.Filter{Tools: []string{tool}})
	if err != nil {
		h.t.Error(err)
	}
	return infos
}

// expect scans, and checks that each of so many sources was read once.
func (h *history) expect(added, updated int) {
	h.t.Helper()
	var last scan.Progress
	report, err := h.All(h.t.Context(), func(p scan.Progress) { last = p })
	if reads := h.reads.Swap(0); err != nil || report.Added != added || report.Updated != updated || reads != int64(added+updated) {
		h.t.Fatalf("%d added and %d updated in %d reads, want %d and %d: %v", report.Added, report.Updated, reads, added, updated, err)
	}
	if last.Done != last.Total || last.DoneBytes != last.TotalBytes {
		h.t.Errorf("the progress ended at %+v", last)
	}
}

func TestALongHistoryShowsEarlyAndIsReadOnce(t *testing.T) {
	h := newHistory(t)
	h.atEnd = func(f *source.Finder) {
		// The survey goes on, since the index may not have said yet that it is empty.
		for tries := 0; len(h.sessions("tool")) == 0; tries++ {
			if f.Add(h.source(0)); tries == 10_000 {
				t.Error("no session was stored while the first survey went on")
				return
			}
		}
	}
	h.expect(longHistory, 0)
	h.expect(0, 0)
	h.edits++
	h.expect(0, longHistory)
	for _, info := range h.sessions("tool") {
		if info.FirstPrompt != "edit 1" {
			t.Fatalf("%s is still at %q", info.ID, info.FirstPrompt)
		}
	}
}

func TestTheCapOnALongHistoryKeepsTheNewest(t *testing.T) {
	const kept = 10
	h := newHistory(t)
	h.Rules.MaxSessions = kept
	h.expect(kept, 0)
	if got := h.sessions("tool"); len(got) != kept || got[kept-1].ID != fmt.Sprint("s", longHistory-kept) {
		t.Errorf("%d sessions are listed", len(got))
	}
}

func TestWhatAnotherToolCoversInALongHistoryIsListedOnce(t *testing.T) {
	h := newHistory(t)
	h.Readers = append(h.Readers, source.Reader{Tool: session.Tool{ID: "wrapper"}, Discover: func(f *source.Finder) {
		for i := 0; i < longHistory; i += 10 {
			s := h.source(i)
			s.Covers = []string{s.Path}
			f.Add(s)
		}
	}})
	if _, err := h.All(t.Context(), nil); err != nil {
		t.Fatal(err)
	}
	if own, covered := len(h.sessions("tool")), len(h.sessions("wrapper")); covered != longHistory/10 || own != longHistory-covered {
		t.Errorf("%d sessions of the tool and %d of its wrapper", own, covered)
	}
}
