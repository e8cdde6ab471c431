package codex

import (
	"cmp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"baton/readers/internal/decode"
	"baton/readers/internal/jsonl"
	"baton/readers/session"
	"baton/readers/source"
)

// A legacy fork writes the copy of its origin in one go, so a pause ends it.
const copyPause = time.Second

// state is what a later read needs to go on.
type state struct {
	// Begun says that the files before the live one are read, and Earlier is their stamp.
	Begun   bool
	Earlier string
	// HasMeta says that the current file's own session_meta has come. A second one is the parent's.
	HasMeta   bool
	Paginated bool
	// Copying says that the lines are still a copy of the origin's, and CopiedAt when the last was written.
	Copying  bool
	CopiedAt time.Time
	// OwnFrom is the ordinal before which a sub-agent's lines are its parent's.
	OwnFrom int64
	// Dir is the folder of the current turn. A thread can be resumed or forked in another.
	Dir string

	prose
	tools
	spending
}

// parser reads one thread, a record at a time.
type parser struct {
	thread
	state
	out   *source.Output
	marks map[string][]mark

	rec       record
	at        time.Time
	log       *session.Log
	inherited bool
	model     string // the last that a usage record named, which unlike rec's may be kept
}

func (p *parser) line(r *reading, line []byte) error {
	if p.redundant(line) {
		return nil
	}
	rec := &p.rec
	*rec = record{}
	if err := decodeInto(line, rec, &rec.Payload); err != nil {
		return err
	}
	p.log = p.out.Session(p.id)
	if r.foreign && r.end > 0 && rec.Ordinal >= r.end {
		return jsonl.ErrStop
	}
	if r.marked {
		p.marks[r.id()] = append(p.marks[r.id()], mark{rec.Ordinal, p.log.Head, p.Total})
	}
	if rec.Type == "session_meta" || rec.Type == "" && rec.Timestamp != "" {
		return p.meta(r, line)
	}
	if rec.Ordinal > 0 && rec.Ordinal < p.OwnFrom {
		return nil
	}
	p.at = decode.ParseTime(rec.Timestamp)
	if p.Copying {
		p.checkCopy()
	}
	p.inherited = r.foreign || p.Copying || p.log.Foreign
	return p.dispatch(line)
}

func (p *parser) dispatch(line []byte) error {
	switch rec := &p.rec; rec.Type {
	case "response_item":
		p.responseItem(&rec.Payload)
	case "event_msg":
		return p.event(&rec.Payload)
	case "turn_context":
		p.beginTurn(rec.Payload.TurnID)
		decode.Keep(&p.log.Model, rec.Payload.Model)
		decode.Keep(&p.Dir, rec.Payload.CWD)
		p.log.CWD = cmp.Or(p.log.CWD, p.Dir)
	case "token_usage_record":
		p.usageRecord(&rec.Payload)
	case "compacted":
		p.compacted(rec.Payload.Message)
	case "world_state", "inter_agent_communication_metadata":
	default:
		return p.bare(line)
	}
	return nil
}

// bare takes a line of the first generation, which has no envelope.
func (p *parser) bare(line []byte) error {
	switch kind := p.rec.Type; {
	case kind == "" && gjson.GetBytes(line, "record_type").Exists():
	case kind == "" || gjson.GetBytes(line, "payload").Exists():
		p.out.Ignore(cmp.Or(kind, "untyped"))
	default:
		if err := decodeInto(line, &p.rec.Payload, &p.rec.Payload); err != nil {
			return err
		}
		p.responseItem(&p.rec.Payload)
	}
	return nil
}

func (p *parser) meta(r *reading, line []byte) error {
	if p.HasMeta {
		return nil
	}
	var envelope struct {
		meta
		Payload *meta `json:"payload"`
	}
	if err := decode.Record(line, &envelope); err != nil {
		return err
	}
	m := cmp.Or(envelope.Payload, &envelope.meta)
	var err error
	if m.HistoryBase.Rollout != "" {
		err = p.continueFrom(m.HistoryBase)
	} else {
		p.log.Checkout(0)
		p.Total = 0
	}
	p.HasMeta, p.Paginated, p.OwnFrom = true, m.HistoryMode == "paginated", m.OwnFrom
	p.Dir = m.CWD
	if !r.foreign {
		p.describe(m)
		if p.log.Parent != "" && m.HistoryBase.Rollout != "" && r.rewind == "" { // a sub-agent starts with its task
			p.log.Checkout(0)
		}
		p.Copying = m.ForkedFrom != "" && m.HistoryBase.Rollout == "" && m.OwnFrom == 0 && r.rewind == ""
		p.CopiedAt = decode.ParseTime(envelope.Timestamp)
	}
	return err
}

func (p *parser) describe(m *meta) {
	log, origin := p.log, gjson.ParseBytes(m.Source)
	log.CWD, log.Branch = cmp.Or(m.CWD, log.CWD), cmp.Or(m.Git.Branch, log.Branch)
	log.Parent = cmp.Or(m.Parent, origin.Get("subagent.thread_spawn.parent_thread_id").Str, log.Parent)
	if log.Parent == "" {
		log.ForkedFrom = cmp.Or(m.ForkedFrom, log.ForkedFrom)
	}
	// Reviews and memory upkeep are sub-agents without a parent.
	log.Headless = origin.Str == "exec" || origin.Str == "mcp" || m.Originator == "codex_exec" || log.Parent == "" && origin.Get("subagent").Exists()
	log.Touch(decode.ParseTime(m.Timestamp))
}

// checkCopy finds where a legacy fork's own lines begin; nothing marks the place.
func (p *parser) checkCopy() {
	payload := &p.rec.Payload
	starts := payload.Type == "task_started" || p.rec.Type == "turn_context"
	switch {
	case starts && timeOrdered(payload.TurnID) && timeOrdered(p.id):
		p.Copying = payload.TurnID[:uuidTime] < p.id[:uuidTime]
	case p.at.Sub(p.CopiedAt) > copyPause && !p.CopiedAt.IsZero() && (starts || payload.Role == "user" || payload.Type == "user_message"):
		p.Copying = false
	}
	p.CopiedAt = p.at
	if !p.Copying && p.log.Parent != "" { // a sub-agent starts with its task
		p.log.Checkout(0)
	}
}

// timeOrdered reports whether id is a UUIDv7.
func timeOrdered(id string) bool { return len(id) == uuidLength && id[14] == '7' }

func (p *parser) beginTurn(id string) {
	if id != "" {
		p.log.Foreign = strings.HasPrefix(id, importedTurn)
	}
}

func (p *parser) add(kind session.Kind, text string) {
	p.log.Add(session.Message{Kind: kind, Time: p.at, Text: text, Inherited: p.inherited})
}
