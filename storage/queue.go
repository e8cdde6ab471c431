package storage

import (
	"errors"
	"slices"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"baton/storage/segment"
)

// queue holds a transaction's new rows. The driver compiles each statement anew, which costs
// more than a small session does, so they are inserted many at a time.
type queue struct {
	way *way

	sessions []*sessionRow
	sources  []*SourceRecord
	places   []segmentRow
	data     []segmentDataRow
	logs     []logRow
	anchors  []anchorRow
	usage    []usageRow

	lastSession, lastSegment int64
	// The search index is changed last: FTS5 writes its buffer out whenever another statement
	// opens a savepoint, and many small writes are slow to merge.
	unlisted []*pendingSegment
	delisted []int64
}

func (q *queue) begin(tx *gorm.DB) error {
	const query = "SELECT (SELECT coalesce(max(row), 0) FROM sessions), (SELECT coalesce(max(id), 0) FROM segments)"
	return each(tx, query, nil, []any{&q.lastSession, &q.lastSegment}, func() error { return nil })
}

func (q *queue) addSession(row *sessionRow) {
	q.lastSession++
	row.Row, q.sessions = q.lastSession, append(q.sessions, row)
}

func (q *queue) addSegments(segments []*pendingSegment, row *sessionRow) {
	for _, s := range segments {
		q.lastSegment++
		s.id = q.lastSegment
		q.places = append(q.places, segmentRow{s.id, row.Row, row.Generation, s.Skipped, s.Size, time.Now().UnixMilli()})
		q.data = append(q.data, segmentDataRow{s.id, s.Format, s.Talk, s.Bulk})
		s.Talk, s.Bulk = nil, nil
		q.unlisted = append(q.unlisted, s)
	}
}

// flush makes the queued rows visible to the transaction's queries.
func (q *queue) flush(tx *gorm.DB) error {
	// Unlike the default, these ways of meeting a conflict need no journal for each statement.
	or := func(action string) *gorm.DB {
		return tx.Clauses(clause.Insert{Modifier: "OR " + action}).Session(&gorm.Session{})
	}
	return errors.Join(
		insert(q, or("FAIL"), &q.sessions), insert(q, or("REPLACE"), &q.sources), insert(q, or("FAIL"), &q.places), insert(q, or("FAIL"), &q.data),
		insert(q, or("REPLACE"), &q.logs), insert(q, or("IGNORE"), &q.anchors), insert(q, or("FAIL").Clauses(sumUsage()).Session(&gorm.Session{}), &q.usage),
	)
}

func insert[Row any](q *queue, tx *gorm.DB, rows *[]Row) error {
	const rowsAtOnce = 16 // the driver's time to bind values grows with the square of their number
	for chunk := range slices.Chunk(*rows, rowsAtOnce) {
		q.way.give()
		if err := tx.Create(chunk).Error; err != nil {
			return err
		}
	}
	*rows = nil
	return nil
}

// listTerms brings the search index up to date.
func (q *queue) listTerms(tx *gorm.DB) error {
	slices.Sort(q.delisted)
	if err := deleteTerms(tx, q.delisted); err != nil {
		return err
	}
	for _, s := range q.unlisted {
		if _, deleted := slices.BinarySearch(q.delisted, s.id); deleted {
			continue
		}
		q.way.give()
		for field, terms := range s.Terms {
			if terms == "" {
				continue
			}
			if err := exec(tx, "INSERT INTO terms (rowid, words) VALUES (?, ?)", termsRow(s.id, segment.Field(field)), terms); err != nil {
				return err
			}
		}
		s.Segment = nil
	}
	q.unlisted, q.delisted = nil, nil
	return nil
}
