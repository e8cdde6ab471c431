package list

import (
	"context"
	"strings"
	"time"
	"unique"

	"baton/internal/app"
	"baton/readers/session"
	"baton/storage"
	"baton/tui/draw"
)

// Key identifies a session.
type Key struct{ Tool, ID string }

// KeyOf is a session's key.
func KeyOf(info *session.Info) Key { return Key{info.Tool, info.ID} }

// Row is a session as the list keeps it, in a fifth of the memory of a session.Info. It never changes.
type Row struct {
	Key
	*setting
	text            string // what the filter looks at; the title follows its first line
	parent          string
	updated, tokens int64
}

// traits are what many sessions have in common.
type traits struct {
	project, cwd, branch, tags string
	stop                       session.Stop
	gone, foreign              bool
}

// setting is the traits with what the list derives from them. Rows share it.
type setting struct {
	traits
	projectName, projectOrder string
	keywords                  string // for the filter, in lower case
}

func newSetting(a *app.App, t traits) *setting {
	name := draw.Line(app.ProjectName(t.project))
	words := []string{name, a.Paths.Shorten(t.cwd), t.branch}
	for tag := range strings.FieldsSeq(t.tags) {
		words = append(words, "#"+tag)
	}
	return &setting{t, name, strings.ToLower(name), strings.ToLower(strings.Join(words, " "))}
}

// Info is the part of the session's catalog entry that the row has.
func (r *Row) Info() session.Info {
	info := session.Info{Tool: r.Tool, Project: r.project, Tags: strings.Fields(r.tags), Gone: r.gone}
	info.Header = session.Header{ID: r.ID, Title: r.title(), Parent: r.parent, UpdatedAt: r.time(), Foreign: r.foreign, Stop: r.stop}
	return info
}

func (r *Row) title() string {
	_, title, _ := strings.Cut(r.text, "\n")
	return title
}

func (r *Row) time() time.Time { return time.UnixMilli(r.updated) }

// Read loads the rows of the sessions that the filter selects.
func Read(ctx context.Context, a *app.App, filter storage.Filter) ([]*Row, error) {
	var rows []*Row
	settings := map[traits]*setting{}
	err := a.Brief(ctx, filter, func(info *session.Info) {
		t := traits{info.Project, info.CWD, info.Branch, strings.Join(info.Tags, " "), info.Stop, info.Gone, info.Foreign}
		if settings[t] == nil {
			settings[t] = newSetting(a, t)
		}
		title := info.DisplayTitle()
		own := info.ID + info.Ref + unevenLower(title) + "\n" + title // in one allocation
		rows = append(rows, &Row{
			Key: Key{unique.Make(info.Tool).Value(), own[:len(info.ID)]}, setting: settings[t], text: own[len(info.ID):],
			parent: info.Parent, updated: info.UpdatedAt.UnixMilli(), tokens: info.Tokens.Total(),
		})
	})
	return rows, err
}
