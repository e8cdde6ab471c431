package scan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"baton/internal/text"
	"baton/readers/source"
	"baton/storage"
)

const (
	screenful   = 48 // of sessions
	smallSource = 4 << 20
)

// cores is taken at the start, as the dashboard adds threads that are not meant for a scan.
var cores = runtime.GOMAXPROCS(0)

// read parses the items on all cores and stores them. It calls done after each, from one goroutine at a time.
func (s *Scanner) read(ctx context.Context, items iter.Seq[item], report *Report, done func(item)) error {
	// A source that another process stored meanwhile may have had less than this one saw.
	const attempts = 4
	overtaken, err := s.readOnce(ctx, items, report, done)
	for attempt := 1; attempt < attempts && len(overtaken) > 0 && err == nil; attempt++ {
		overtaken, err = s.readOnce(ctx, again(items, overtaken), report, func(item) {})
	}
	if err != nil {
		return err
	}
	if s.Rules.MaxSessions > 0 {
		return s.hide(ctx)
	}
	return nil
}

// readSome is read for a few items.
func (s *Scanner) readSome(ctx context.Context, items []item) error {
	if len(items) == 0 && s.Rules.MaxSessions == 0 {
		return nil
	}
	return s.read(ctx, slices.Values(schedule(items)), new(Report), func(item) {})
}

// again yields the items that have these ids, as ones that the index knows.
func again(items iter.Seq[item], ids []int64) iter.Seq[item] {
	slices.Sort(ids)
	return func(yield func(item) bool) {
		for it := range items {
			it.unseen = false
			if _, wanted := slices.BinarySearch(ids, it.id); wanted && !yield(it) {
				return
			}
		}
	}
}

// schedule puts the newest first, so that a dashboard fills from the top, and then the very large,
// so that the scan does not end on one core.
func schedule(items []item) []item {
	const large = 16 << 20
	slices.SortFunc(items, newestFirst)
	slices.SortStableFunc(items[min(screenful, len(items)):], func(a, b item) int { return cmp.Compare(b.Size/large, a.Size/large) })
	return items
}

func (s *Scanner) readOnce(ctx context.Context, items iter.Seq[item], report *Report, done func(item)) (overtaken []int64, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	run := &run{Scanner: s, writer: s.Store.NewWriter(cancel)}
	var mutex sync.Mutex
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(cores)
	for it := range items {
		if groupCtx.Err() != nil {
			break
		}
		group.Go(func() error {
			bytesRead, err := run.readItem(groupCtx, it)
			mutex.Lock()
			defer mutex.Unlock()
			report.BytesRead += bytesRead
			done(it)
			return err
		})
	}
	readErr := group.Wait()
	written, err := run.writer.Close()
	report.Added, report.Updated = report.Added+written.Added, report.Updated+written.Updated
	if err != nil {
		return nil, fmt.Errorf("write to %s: %w", s.Store.Path(), err)
	}
	return written.Overtaken, cmp.Or(readErr, ctx.Err())
}

// run is what the workers of one pass share.
type run struct {
	*Scanner
	writer *storage.Writer
	repos  sync.Map // folder -> git.Repo
}

// readItem fails only when the index does. A source that cannot be read becomes a warning.
func (r *run) readItem(ctx context.Context, it item) (bytesRead int64, err error) {
	// Another process has rarely stored a new source meanwhile. The writer notices if so, and a small one is soon read again.
	old := storage.SourceRecord{ID: it.id}
	if !it.unseen || it.Size > smallSource {
		old, err = r.Store.Source(ctx, it.id)
	}
	if err != nil || old.Signature == it.signature {
		return 0, err
	}
	sink := r.newSink(ctx, it, old)
	if len(r.Rules.Excluded) > 0 && it.Dir != nil && r.excluded(it.Dir()) {
		r.writer.Store(&sink.update)
		return 0, nil
	}
	out, readErr := sink.read(it.cursorAfter(old))
	if errors.Is(readErr, source.ErrRestart) && sink.failure == nil {
		bytesRead, sink = out.BytesRead, r.newSink(ctx, it, old)
		out, readErr = sink.read(source.Cursor{})
	}
	if err := cmp.Or(sink.failure, ctx.Err()); err != nil {
		return 0, err
	}
	if readErr != nil {
		r.writer.Store(&storage.Update{Source: unreadable(sink.update.Source, readErr)})
	} else {
		r.writer.Store(sink.finish(out, old))
	}
	return bytesRead + out.BytesRead, nil
}

// cursorAfter is where reading goes on, given how the source was last read.
func (it item) cursorAfter(old storage.SourceRecord) (cursor source.Cursor) {
	rewritten := old.Offset > 0 && it.Size <= old.Size && it.ModTime.UnixNano() != old.ModTime
	if old.Version == it.reader.Version && old.Path == it.Path && !rewritten {
		cursor = source.Cursor{Offset: old.Offset, Hash: uint64(old.Hash), State: old.State}
	}
	return cursor
}

// unreadable keeps the source's sessions as they are. A damaged source is left alone until it
// changes; one that is locked or forbidden is tried again, as that can end without a change.
func unreadable(record storage.SourceRecord, err error) storage.SourceRecord {
	const sqliteBusy, sqliteLocked, sqliteIO, sqliteCannotOpen = 5, 6, 10, 14
	var coded interface{ Code() int }
	if _, isFile := errors.AsType[*fs.PathError](err); isFile ||
		errors.As(err, &coded) && slices.Contains([]int{sqliteBusy, sqliteLocked, sqliteIO, sqliteCannotOpen}, coded.Code()&0xff) {
		record.Signature = storage.Unsettled
	}
	record.Warning = "not read: " + text.Line(err.Error(), warningLength)
	return record
}

// guard keeps a reader's bug on one odd file from ending the scan.
func guard(call func() error) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("baton's reader failed, which is a bug: %v", fault)
		}
	}()
	return call()
}
