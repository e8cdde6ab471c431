package kiro

import (
	"bytes"
	"cmp"
	"io/fs"
	"path/filepath"
	"strings"
	"sync"

	"baton/readers/internal/calls"
	"baton/readers/internal/decode"
	"baton/readers/internal/jsonl"
	"baton/readers/session"
	"baton/readers/source"
)

// eventLog is a session of the current IDE or of CLI 3, or one of its sub-agents.
type eventLog struct {
	folder, path, id, profile string
	tasks                     func() map[string]event // for a sub-agent: the events that started each
}

type eventHeader struct {
	Title   string   `json:"title"`
	Folders []string `json:"workspacePaths"`
	Model   string   `json:"modelId"`
}

type event struct {
	Timestamp decode.Time `json:"timestamp"`
	Payload   struct {
		Type       string     `json:"type"`
		Content    calls.Text `json:"content"`
		Operation  string     `json:"operationType"`
		CallID     string     `json:"toolCallId"`
		ToolName   string     `json:"toolName"`
		Args       decode.Raw `json:"args"`
		Success    *bool      `json:"success"`
		Child      string     `json:"subSessionId"`
		AgentName  string     `json:"subAgentName"`
		Prompt     string     `json:"prompt"`
		Response   calls.Text `json:"response"`
		Status     string     `json:"status"`
		StopReason string     `json:"stopReason"`
	} `json:"payload"`
}

const subagentStart = "sub_agent_start"

func discoverEventLogs(f *source.Finder, workspace, profile string) {
	for _, folder := range f.Dirs(workspace) {
		main := eventLog{folder: folder, path: filepath.Join(folder, "messages.jsonl"), id: filepath.Base(folder), profile: profile}
		info, ok := f.File(main.path)
		if !ok {
			continue
		}
		s := main.source(info)
		s.Stamp = source.Stamp(filepath.Join(folder, "session.json"))
		f.Add(s)
		child := main
		child.tasks = sync.OnceValue(main.startedTasks)
		f.Walk(filepath.Join(folder, "sub-executions"), 0, source.Suffix(".jsonl"), func(path string, info fs.FileInfo) {
			child.path, child.id = path, strings.TrimSuffix(info.Name(), ".jsonl")
			f.Add(child.source(info))
		})
	}
}

func (l eventLog) source(info fs.FileInfo) source.Source {
	s := source.File(l.path, info)
	s.ID, s.Rank, s.Read = l.id, rankEvents, l.read
	s.Dir = func() string { return cmp.Or(l.header().Folders...) }
	return s
}

func (l eventLog) header() (h eventHeader) {
	_ = decode.File(nil, filepath.Join(l.folder, "session.json"), &h) // the messages are whole without it
	return h
}

func (l eventLog) startedTasks() map[string]event {
	tasks := map[string]event{}
	_ = jsonl.File(&source.Output{}, l.path, func(line []byte) error { // a fault is reported with the parent
		var e event
		if bytes.Contains(line, []byte(subagentStart)) && decode.Record(line, &e) == nil && e.Payload.Type == subagentStart {
			tasks[e.Payload.Child] = e
		}
		return nil
	})
	return tasks
}

func (l eventLog) read(out *source.Output) error {
	err := jsonl.Follow(out, l.path, &struct{}{}, func(line []byte) error {
		var e event
		if err := decode.Tracked(out, line, &e); err != nil {
			return err
		}
		log := out.Session(l.id)
		if l.tasks != nil && log.Count == 0 {
			log.Parent = filepath.Base(l.folder)
			if task := l.tasks()[l.id]; e.Payload.Type != "user" {
				log.Add(session.Message{Kind: session.Prompt, Time: task.Timestamp.Time, Text: task.Payload.Prompt})
			}
		}
		if !e.addTo(log) {
			out.Ignore(e.Payload.Type)
		}
		return nil
	})
	log, h := out.Session(l.id), l.header()
	log.CWD, log.Model = cmp.Or(cmp.Or(h.Folders...), log.CWD), cmp.Or(h.Model, log.Model)
	log.Store, log.Profile = StoreEvents, l.profile
	if l.tasks == nil {
		log.Title = calls.Title(h.Title)
	}
	return err
}

func (e *event) addTo(log *session.Log) (known bool) {
	p := &e.Payload
	m := session.Message{Kind: session.Reply, Time: e.Timestamp.Time}
	switch p.Type {
	case "user":
		m.Kind, m.Text = session.Prompt, string(p.Content)
	case "assistant":
		if m.Text = string(p.Content); p.Operation == "Reasoning" {
			m.Kind = session.Thinking
		}
	case "tool_call":
		m.Calls = []session.Call{classify(p.CallID, p.ToolName, p.Args)}
	case "tool_result":
		log.Finish(p.CallID, calls.Outcome(p.Success != nil && !*p.Success, string(p.Content)))
	case subagentStart:
		call := session.Call{ID: p.Child, Name: p.AgentName, Kind: session.Agent, Detail: session.TitleOf(p.Prompt), Input: p.Prompt}
		call.Ref = p.Child
		m.Calls = []session.Call{call}
	case "sub_agent_complete":
		log.Finish(p.Child, calls.Outcome(stopFor(p.Status, session.Stop{}).Reason != "", string(p.Response)))
	case "turn_end":
		log.Stop = stopFor(p.StopReason, log.Stop)
	case "session_start", "turn_start", "session_metadata", "usage_summary":
	default:
		return false
	}
	log.Add(m)
	return true
}
