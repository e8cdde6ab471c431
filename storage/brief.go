package storage

import (
	"context"
	"strings"

	"baton/readers/session"
	"baton/storage/segment"
)

// briefColumns are those of a list's row. A prompt is read only where it must stand in for the title.
const briefColumns = `tool, native_id, parent, ref, name, title, iif(name = '' AND title = '', first_prompt, ''), project, cwd, branch, tags,
	updated, input + output + cache_read + cache_write, stop_reason, stop_resets, gone, imported`

// Brief visits sessions, newest first unless ChangedAfter is set, with only the fields that a list shows
// and filters by, and all their tokens as Input. It is several times quicker than Sessions, and keeps nothing.
func (s *Store) Brief(ctx context.Context, f Filter, visit func(*session.Info)) error {
	query := f.apply(s.db.WithContext(ctx)).Select(briefColumns)
	if f.ChangedAfter == 0 { // for the few that changed, SQLite would walk all sessions in order
		query = query.Order("updated DESC, row DESC")
	}
	if f.Limit > 0 {
		query = query.Limit(f.Limit)
	}
	rows, err := query.Rows()
	if err != nil {
		return err
	}
	defer rows.Close()
	var (
		i               session.Info
		tokens          session.Tokens
		tags, reason    string
		updated, resets int64
	)
	columns := []any{
		&i.Tool, &i.ID, &i.Parent, &i.Ref, &i.Name, &i.Title, &i.FirstPrompt, &i.Project, &i.CWD, &i.Branch, &tags,
		&updated, &tokens.Input, &reason, &resets, &i.Gone, &i.Foreign,
	}
	for rows.Next() {
		if err := rows.Scan(columns...); err != nil {
			return err
		}
		i.UpdatedAt, i.Tokens, i.Tags = segment.Time(updated), &tokens, strings.Fields(tags)
		i.Stop = session.Stop{Reason: session.StopReason(reason), ResetsAt: segment.Time(resets)}
		visit(&i)
	}
	return rows.Err()
}
