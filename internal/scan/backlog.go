package scan

import (
	"iter"
	"slices"

	"baton/readers/source"
)

// backlog is the changed sources that a survey has let go of. They are found again as they are read,
// so that the first scan of a long history needs no more memory than that of a short one.
type backlog struct {
	readers []*source.Reader
	unseen  map[int64]bool // by id
	bytes   int64
}

func (b *backlog) add(reader *source.Reader, seen sighting, unseen bool) {
	if !slices.Contains(b.readers, reader) {
		b.readers = append(b.readers, reader)
	}
	b.unseen[seen.id], b.bytes = unseen, b.bytes+seen.size
}

// work is all that a whole scan must read, in order, and how much that is.
func (s *Scanner) work(v *survey) (iter.Seq[item], Progress) {
	held, rest, projects := schedule(v.changed()), v.backlog, v.projects
	total := Progress{Total: len(held) + len(rest.unseen), TotalBytes: rest.bytes}
	for _, it := range held {
		total.TotalBytes += it.Size
	}
	return func(yield func(item) bool) {
		more := true
		for i := 0; more && i < len(held); i++ {
			more = yield(held[i])
		}
		for i := 0; more && i < len(rest.readers); i++ {
			s.find(rest.readers[i], query{}, projects, func(src source.Source) {
				it := s.itemOf(rest.readers[i], &src)
				if unseen, waits := rest.unseen[it.id]; waits && more {
					it.unseen = unseen
					more = yield(it)
				}
			})
		}
	}, total
}
