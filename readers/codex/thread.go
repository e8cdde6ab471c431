package codex

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/klauspost/compress/zstd"
	"github.com/tidwall/gjson"

	"baton/readers/internal/decode"
	"baton/readers/internal/jsonl"
	"baton/readers/source"
)

// The start of the turn ids in a thread that Codex imported from another agent.
const importedTurn = "external-import-turn-"

// mark is how things stood before a line, for a later file that goes on from there.
type mark struct {
	ordinal int64
	head    int
	total   int64
}

func (t *thread) read(out *source.Output) error {
	if t.untouchedImport() {
		out.Cursor = source.Cursor{}
		return nil
	}
	p := &parser{thread: *t, out: out, marks: map[string][]mark{}}
	if err := p.readLive(); err != nil {
		return err
	}
	log := out.Session(t.id)
	log.Title, log.Profile = cmp.Or(t.root.titles[t.id], log.Title), t.root.profile
	log.Synopsis = cmp.Or(t.root.summaries()[t.id], log.Synopsis)
	return nil
}

func (p *parser) readLive() error {
	live := &reading{rollout: p.live()}
	begin := func() error {
		if p.Begun {
			return nil
		}
		p.Begun, p.Earlier = true, p.earlierStamp()
		for _, file := range p.files[:len(p.files)-1] {
			if err := p.readWhole(&reading{rollout: file, marked: true}); err != nil {
				return fmt.Errorf("%s: %w", file.path, err)
			}
		}
		return nil
	}
	if !live.appendable() {
		p.out.Cursor = source.Cursor{}
		return errors.Join(begin(), p.readWhole(live))
	}
	// Only Follow knows whether this read goes on from the last, so the earlier files wait for its first line.
	var fault error
	err := jsonl.Follow(p.out, live.path, &p.state, func(line []byte) error {
		if fault = begin(); fault != nil {
			return jsonl.ErrStop
		}
		return p.line(live, line)
	})
	if err := cmp.Or(fault, err); err != nil {
		return err
	}
	if p.out.Resumed && p.Earlier != p.earlierStamp() {
		return source.ErrRestart
	}
	return begin()
}

// reading is one pass over a rollout.
type reading struct {
	*rollout
	// marked says that a later file may go on from the middle of this one.
	marked bool
	// foreign says that it is another thread's, and counts only below the ordinal end.
	foreign bool
	end     int64
}

func (p *parser) readWhole(r *reading) error {
	p.marks[r.id()] = []mark{}
	p.HasMeta = false
	err := p.eachLine(r.rollout, p.out, func(line []byte) error { return p.line(r, line) })
	p.marks[r.id()] = append(p.marks[r.id()], mark{1<<63 - 1, p.out.Session(p.id).Head, p.Total})
	p.HasMeta = false
	return err
}

func (thread) eachLine(file *rollout, out *source.Output, handle jsonl.Handler) error {
	switch {
	case file.appendable():
		return jsonl.File(out, file.path, handle)
	case strings.HasSuffix(file.path, ".json"):
		return eachItem(file.path, out, handle)
	}
	packed, err := os.Open(file.path)
	if err != nil {
		return err
	}
	defer packed.Close()
	unpacked, err := zstd.NewReader(packed, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(jsonl.MaxLine))
	if err != nil {
		return err
	}
	defer unpacked.Close()
	_, err = jsonl.Lines(out, unpacked, handle)
	return err
}

// eachItem reads the one JSON object of the first Codex, written in TypeScript, as bare records.
func eachItem(path string, out *source.Output, handle jsonl.Handler) error {
	var file struct {
		Session decode.Raw   `json:"session"`
		Items   []decode.Raw `json:"items"`
	}
	if err := decode.File(out, path, &file); err != nil {
		return err
	}
	for _, item := range append([]decode.Raw{file.Session}, file.Items...) {
		if err := handle(item); err != nil {
			out.Skip(err)
		}
	}
	return nil
}

// continueFrom puts the head where a file's history_base says, reading that history first if it is another thread's.
func (p *parser) continueFrom(base historyBase) error {
	if p.out.Resumed { // the marks are not saved
		return source.ErrRestart
	}
	if _, read := p.marks[base.Rollout]; !read {
		file := p.root.rollout(base.Rollout)
		if file == nil {
			return fmt.Errorf("its earlier turns are in the rollout %s, which is gone", base.Rollout)
		}
		if err := p.readWhole(&reading{rollout: file, marked: true, foreign: true, end: base.End}); err != nil {
			return fmt.Errorf("its earlier turns: %w", err)
		}
	}
	marks := p.marks[base.Rollout]
	if at := slices.IndexFunc(marks, func(m mark) bool { return m.ordinal >= base.End }); at >= 0 {
		p.out.Session(p.id).Checkout(marks[at].head)
		p.Total = marks[at].total
	}
	return nil
}

// untouchedImport reports whether the thread only repeats a session that its own tool still has.
func (t *thread) untouchedImport() bool {
	origin := t.root.imports()[t.id]
	if origin == "" || len(t.files) > 1 {
		return false
	}
	if _, err := os.Stat(origin); err != nil {
		return false
	}
	untouched := true
	err := t.eachLine(t.live(), &source.Output{}, func(line []byte) error {
		if turn := gjson.GetBytes(line, "payload.turn_id").Str; turn != "" && !strings.HasPrefix(turn, importedTurn) {
			untouched = false
			return jsonl.ErrStop
		}
		return nil
	})
	return untouched && err == nil
}
