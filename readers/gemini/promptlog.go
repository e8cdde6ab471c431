package gemini

import (
	"path/filepath"
	"strings"

	"baton/readers/internal/decode"
	"baton/readers/session"
	"baton/readers/source"
)

// addPromptLog reports logs.json, all that releases before 0.2 kept of a session: what was typed.
func (p *project) addPromptLog(f *source.Finder) {
	path := filepath.Join(p.dir, "logs.json")
	if info, ok := f.File(path); ok {
		s := source.File(path, info)
		s.Stamp, s.Rank = p.cwd(), -rankLines
		s.Read = func(out *source.Output) error { return p.readPromptLog(out, path) }
		f.Add(s)
	}
}

func (p *project) readPromptLog(out *source.Output, path string) error {
	var entries []struct {
		SessionID string      `json:"sessionId"`
		Message   string      `json:"message"`
		Timestamp decode.Time `json:"timestamp"`
	}
	if err := decode.File(out, path, &entries); err != nil {
		return err
	}
	for _, entry := range entries {
		if entry.SessionID != "" && !strings.HasPrefix(entry.Message, "/") {
			log := out.Session(entry.SessionID)
			log.CWD, log.Profile = p.cwd(), p.profile
			log.Add(session.Message{Kind: session.Prompt, Time: entry.Timestamp.Time, Text: entry.Message})
		}
	}
	return nil
}
