package storage

import (
	"context"
	"errors"

	"github.com/cespare/xxhash/v2"
	"gorm.io/gorm"

	"baton/readers/session"
	"baton/storage/segment"
)

// A draft hands its segments to the writer early once they hold this much, so that memory
// does not grow with the size of a session.
const spillWeight = 2 << 20

// Draft is a session, or its continuation, on its way into the index. It is the Journal of Log.
type Draft struct {
	Log *session.Log
	// Set before it is stored.
	Fingerprint   string
	Root, Project string

	tool     string
	writer   *Writer
	builder  *segment.Builder
	sealing  chan *segment.Segment // the full segment before that
	messages int
	segments []*pendingSegment
	spilled  int // segments that the writer has already
	weight   int // of the others
	usage    usageBuckets
	replied  bool
	digests  []int64 // after each prompt

	state   []byte
	resumed bool
	tail    *segment.Unpacked // the short last segment, which new entries are added to
	tailID  int64
	tailAt  int // its Skipped
	err     error
}

type pendingSegment struct {
	*segment.Segment
	id int64 // once written
}

// NewDraft starts a session from its beginning.
func (w *Writer) NewDraft(tool, id string) *Draft {
	d := &Draft{tool: tool, writer: w, usage: usageBuckets{}, digests: []int64{0}}
	d.Log = session.NewLog(session.LogState{Header: session.Header{ID: id}}, d)
	return d
}

// ResumeDraft continues a session that was stored from this source. It returns ErrNotFound when
// the index has no such session, and ErrNotResumable when that came from elsewhere.
func (w *Writer) ResumeDraft(ctx context.Context, source int64, tool, id string) (*Draft, error) {
	d := w.NewDraft(tool, id)
	err := w.store.read(ctx, func(tx *gorm.DB) error {
		row, state, err := resumable(tx, source, tool, id)
		if err != nil {
			return err
		}
		d.Log, d.resumed, d.messages, d.digests = session.NewLog(state, d), true, row.Count, []int64{row.Digest}
		return d.loadTail(tx, row)
	})
	return d, err
}

// ErrNotResumable means that a session must be read again from its start.
var ErrNotResumable = errors.New("the stored session cannot be continued from this source")

func (d *Draft) loadTail(tx *gorm.DB, row *sessionRow) error {
	var last segmentRow
	if err := tx.Where("session = ? AND generation = ?", row.Row, row.Generation).Last(&last).Error; err != nil || last.Size >= segment.ReopenSize {
		return err
	}
	return eachSegment(tx, true, "id = ?", []any{last.ID}, func(packed segment.Segment) error {
		tail, err := packed.Unpack()
		d.tail, d.tailID, d.tailAt = &tail, last.ID, last.Skipped
		return err
	})
}

// Message implements session.Journal.
func (d *Draft) Message(parent int, m *session.Message) {
	d.writer.way.give()
	// Cut before a message, so that results mostly share a segment with their calls.
	if d.builder != nil && d.builder.Full() {
		d.sealBehind()
	}
	d.open().Message(parent, m)
	d.messages++
	d.replied = d.replied || m.Kind == session.Reply
	if m.Kind == session.Prompt {
		d.digests = append(d.digests, d.digest()*31+int64(xxhash.Sum64String(m.Text)))
	}
}

// Result implements session.Journal.
func (d *Draft) Result(seq, call int, r *session.Result) { d.open().Result(seq, call, r) }

// Spend implements session.Journal.
func (d *Draft) Spend(seq int, key uint64, u *session.Usage) {
	d.open().Spend(seq, key, u)
	d.usage.add(u)
}

func (d *Draft) digest() int64 { return d.digests[len(d.digests)-1] }

func (d *Draft) open() *segment.Builder {
	switch {
	case d.builder != nil:
	case d.tail != nil:
		d.builder = segment.NewBuilder(d.tailAt)
		d.err, d.tail = d.tail.Play(d.builder), nil
	default:
		d.builder = segment.NewBuilder(d.messages)
	}
	return d.builder
}

// sealBehind gives one long session a second core.
func (d *Draft) sealBehind() {
	d.awaitSealed()
	full, sealing := d.builder, make(chan *segment.Segment, 1)
	d.builder, d.sealing = nil, sealing
	go func() { sealing <- full.Seal() }()
}

func (d *Draft) awaitSealed() {
	if d.sealing != nil {
		d.keep(<-d.sealing)
		d.sealing = nil
	}
}

func (d *Draft) keep(sealed *segment.Segment) {
	d.segments, d.weight = append(d.segments, &pendingSegment{Segment: sealed}), d.weight+sealed.Weight()
	if d.weight >= spillWeight {
		d.writer.send(job{loose: d.segments[d.spilled:], weight: d.weight})
		d.spilled, d.weight = len(d.segments), 0
	}
}

// Seal ends the draft, and returns the memory that it holds until it is stored.
func (d *Draft) Seal() (weight int, err error) {
	const overhead = 2 << 10
	if d.awaitSealed(); d.builder != nil {
		d.keep(d.builder.Seal())
		d.builder = nil
	}
	if d.err == nil {
		d.state, d.err = packLogState(d.Log)
	}
	return d.weight + overhead, d.err
}
