package claudecode

import (
	"cmp"
	"strings"
	"time"

	"baton/readers/internal/decode"
	"baton/readers/internal/jsonl"
	"baton/readers/session"
	"baton/readers/source"
)

// state is what a later read needs to go on.
type state struct {
	Tree tree
	// Sidechains maps the records of sub-agents that release 1 kept inside the transcript to their sessions.
	Sidechains jsonl.Recent[string]
	// Summaries maps a record to the title that release 1 gave to the conversation that ends with it.
	Summaries jsonl.Recent[string]
	// Named says that the user chose the title.
	Named bool
	// Asked is the call that waits for the person's answer.
	Asked string
	// Compacting says that a compaction's boundary has come, and its summary not yet.
	Compacting bool
	Queue      queue
}

// parser reads one transcript, a record at a time.
type parser struct {
	Transcript
	state
	out *source.Output

	rec   record
	model string // the last one named, which unlike rec's may be kept
	at    time.Time
	log   *session.Log // the session that rec belongs to
}

// Read parses what the transcript has gained since the last scan.
func (t *Transcript) Read(out *source.Output) error {
	p := &parser{Transcript: *t, out: out}
	if err := jsonl.Follow(out, t.Path, &p.state, p.line); err != nil {
		return err
	}
	log := out.Session(t.ID)
	log.Profile = t.Profile
	if t.subagent && log.Title == "" {
		var meta struct {
			Description string `json:"description"`
		}
		if decode.File(nil, strings.TrimSuffix(t.Path, extension)+".meta.json", &meta) == nil {
			log.Title = meta.Description
		}
	}
	return nil
}

func (p *parser) line(line []byte) error {
	if kind := leadingType(line); bookkeeping(kind) {
		if kind == "queue-operation" {
			p.Queue.operate(line)
		}
		return nil
	}
	r := &p.rec
	if err := r.decode(line, p.Asked != ""); err != nil {
		return err
	}
	p.log = p.out.Session(p.ID)
	switch r.Type {
	case "user", "assistant", "system", "attachment", "progress":
		return p.chained()
	case "custom-title":
		p.log.Title, p.Named = strings.Clone(r.CustomTitle), r.CustomTitle != ""
	case "ai-title":
		p.suggestTitle(r.AITitle)
	case "summary":
		return p.summary()
	case "last-prompt":
		if strings.Trim(r.LeafUUID, "0-") != "" {
			return p.Tree.point(p.log, r.LeafUUID)
		}
	case "relocated":
		decode.Keep(&p.log.CWD, r.RelocatedCWD)
	default:
		if !bookkeeping(r.Type) {
			p.out.Ignore(cmp.Or(r.Type, "untyped"))
			return p.Tree.place(p.log, r.UUID, r.ParentUUID, passes)
		}
	}
	return nil
}

func (p *parser) suggestTitle(title string) {
	if !p.Named {
		decode.Keep(&p.log.Title, title)
	}
}

// A summary may stand before the record that it ends with, or be about another file altogether.
func (p *parser) summary() error {
	leaf := jsonl.Key(p.rec.LeafUUID)
	_, known, err := p.Tree.TurnOf.Get(leaf)
	if known {
		p.suggestTitle(p.rec.Summary)
	} else {
		p.Summaries.Put(leaf, strings.Clone(p.rec.Summary))
	}
	return err
}

// chained takes a record that has a parent.
func (p *parser) chained() error {
	r := &p.rec
	id := jsonl.Key(r.UUID)
	if _, repeated := p.Tree.TurnOf.Peek(id); repeated {
		if r.Type == "assistant" && r.copiedFrom() == "" {
			p.at = decode.ParseTime(r.Timestamp)
			p.spend()
		}
		return nil
	}
	if err := p.place(); err != nil {
		return err
	}
	if title, found := p.Summaries.Peek(id); found {
		p.suggestTitle(title)
	}
	p.at = decode.ParseTime(r.Timestamp)
	p.describe()
	switch r.Type {
	case "user":
		p.user()
	case "assistant":
		p.assistant()
	case "system":
		p.system()
	case "attachment":
		p.attachment()
	}
	return nil
}

func (p *parser) place() error {
	r := &p.rec
	if r.IsSidechain && !p.subagent {
		return p.placeSidechain()
	}
	parent, how := cmp.Or(r.ParentUUID, r.LogicalParentUUID), follows
	switch {
	case r.Type == "progress", p.subagent:
		how = continues
	case parent == "" && (r.Type == "system" || r.IsCompactSummary):
		how = continues
	case parent == "" && r.Type == "assistant":
		how, p.Tree.Flat = continues, true
	case r.Type != "user":
	case r.Message.Content.has("tool_result"):
		how = answers
	case !r.IsMeta && !r.IsCompactSummary:
		how = opens
	}
	return p.Tree.place(p.log, r.UUID, parent, how)
}

func (p *parser) placeSidechain() error {
	r := &p.rec
	id := r.AgentID
	if id == "" && r.ParentUUID != "" {
		var err error
		if id, _, err = p.Sidechains.Get(jsonl.Key(r.ParentUUID)); err != nil {
			return err
		}
	}
	id = strings.Clone(cmp.Or(id, r.UUID, p.ID+"-sidechain"))
	p.Sidechains.Put(jsonl.Key(r.UUID), id)
	p.log = p.out.Session(id)
	if id != p.ID {
		p.log.Parent, p.log.Profile = p.ID, p.Profile
		p.log.CWD = cmp.Or(p.log.CWD, p.out.Session(p.ID).CWD)
	}
	return nil
}

// describe fills the header. The first folder counts, since later ones follow the shell's cd.
func (p *parser) describe() {
	r, log := &p.rec, p.log
	if log.CWD == "" {
		decode.Keep(&log.CWD, r.CWD)
	}
	if r.GitBranch != "HEAD" {
		decode.Keep(&log.Branch, r.GitBranch)
	}
	if p.subagent {
		decode.Keep(&log.Parent, cmp.Or(p.Parent, r.SessionID))
	} else if log.Parent == "" {
		decode.Keep(&log.ForkedFrom, r.copiedFrom())
	}
}

// like is the start of every message made from the current record.
func (p *parser) like() session.Message {
	return session.Message{Time: p.at, Inherited: p.rec.copiedFrom() != ""}
}

func (p *parser) add(kind session.Kind, text string) {
	m := p.like()
	m.Kind, m.Text = kind, text
	p.log.Add(m)
}

func (p *parser) system() {
	switch p.rec.Subtype {
	case "compact_boundary":
		p.Compacting = true
	case "away_summary":
		decode.Keep(&p.log.Synopsis, strings.TrimSpace(strings.TrimSuffix(p.rec.Content, "(disable recaps in /config)")))
	}
}
