package storage

import (
	"context"
	"time"

	"gorm.io/gorm"

	"baton/storage/segment"
)

// A batch is one transaction. Large ones make the search index cheaper to build;
// small ones show sessions sooner and keep other writers waiting less.
const (
	batchWeight      = 3 << 20
	smallBatchWeight = 768 << 10
	firstDelay       = 40 * time.Millisecond
	batchDelay       = 400 * time.Millisecond
)

// Update is the outcome of reading a source, or of a part of that.
type Update struct {
	// Source is its new record, with the Revision that reading began at.
	Source SourceRecord
	Rank   int
	Drafts []*Draft
	Weight int
	// Partial says that more of this source follows.
	Partial bool
	// Present lists all the sessions that the source has now; its others are gone. Nil changes none.
	Present map[string]bool
	// Reparsed says that only the reader has changed, so that differences are no loss.
	Reparsed bool
}

// Written is what a Writer has done.
type Written struct {
	Added, Updated int
	// Overtaken lists the sources that another process wrote first. Their updates were dropped.
	Overtaken []int64
}

type job struct {
	update *Update
	loose  []*pendingSegment
	weight int
	resume chan struct{} // closed when its sender may go on
}

// Writer stores updates from any number of goroutines, in batches.
type Writer struct {
	store   *Store
	way     *way
	jobs    chan job
	done    chan struct{}
	failed  context.CancelFunc
	written Written
	err     error
}

// NewWriter starts a Writer. If it cannot write it calls failed, and Close returns the error.
func (s *Store) NewWriter(failed context.CancelFunc) *Writer {
	w := &Writer{store: s, way: newWay(s.path), jobs: make(chan job), done: make(chan struct{}), failed: failed}
	batches := make(chan []job)
	go w.collect(batches)
	go func() {
		defer close(w.done)
		for batch := range batches {
			w.commit(batch)
		}
	}()
	return w
}

// Store queues an update. It may block while the Writer is a batch behind.
func (w *Writer) Store(u *Update) {
	u.Source.State = segment.Compress(u.Source.State)
	w.send(job{update: u, weight: u.Weight})
}

func (w *Writer) send(j job) {
	j.resume = make(chan struct{})
	w.jobs <- j
	<-j.resume
}

// Close stores what is queued.
func (w *Writer) Close() (Written, error) {
	close(w.jobs)
	<-w.done
	return w.written, w.err
}

func (w *Writer) collect(batches chan<- []job) {
	defer close(batches)
	for delay := firstDelay; w.fill(batches, delay); {
		delay = batchDelay
	}
}

// fill hands on one batch, and reports whether there was one. The sender that fills it waits until
// then, which leaves its core to the writing; the others go on to twice the weight, so that theirs do not idle.
func (w *Writer) fill(batches chan<- []job, delay time.Duration) bool {
	var batch []job
	var due <-chan time.Time
	var ready chan<- []job
	full := w.store.batchWeight
	for jobs, weight := w.jobs, 0; jobs != nil || batch != nil; {
		select {
		case next, open := <-jobs:
			if !open {
				jobs, ready = nil, batches
				continue
			}
			if batch = append(batch, next); len(batch) == 1 {
				due = time.After(delay)
			}
			if weight < full && weight+next.weight >= full {
				ready = batches
				defer close(next.resume)
			} else {
				close(next.resume)
			}
			if weight += next.weight; weight >= 2*full {
				jobs = nil
			}
		case <-due:
			ready = batches
		case ready <- batch:
			return true
		}
	}
	return false
}

// commit goes on after a cancelled scan: what has been read is worth keeping.
func (w *Writer) commit(batch []job) {
	if w.err != nil {
		return
	}
	w.err = w.store.write(context.Background(), func(tx *gorm.DB) error {
		return (&commit{queue: queue{way: w.way}, tx: tx, written: &w.written}).runAll(batch)
	})
	if w.err != nil {
		w.failed()
	}
}
