package storage

import (
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
)

const (
	lookGap = time.Millisecond
	// After a pause this long a scan works as long again, so that no stream of hooks can stop it.
	longestPause = 150 * time.Millisecond
)

func wayLock(index string) string { return index + ".hook.lock" }

// TakeRightOfWay makes every process that is scanning into an index pause, and so leave its cores to this
// one, until release is called. It never waits; where it fails, the scans just go on.
func TakeRightOfWay(index string) (release func()) {
	lock := flock.New(wayLock(index))
	if held, err := lock.TryRLock(); !held && err == nil {
		_, _ = lock.TryRLock() // a scan was looking at that instant
	}
	return func() { _ = lock.Close() }
}

// way is the scan's side of TakeRightOfWay.
type way struct {
	lock     *flock.Flock
	began    time.Time
	nextLook atomic.Int64 // since began
	pausing  sync.Mutex
}

func newWay(index string) *way {
	return &way{lock: flock.New(wayLock(index), flock.SetFlag(os.O_RDONLY)), began: time.Now()}
}

// give waits while another process has the right of way. It is cheap enough to call for each message.
func (w *way) give() {
	if w == nil || !w.due() {
		return
	}
	w.pausing.Lock()
	defer w.pausing.Unlock()
	if !w.due() {
		return
	}
	rest := lookGap
	for start := time.Now(); w.taken(); time.Sleep(lookGap) {
		if time.Since(start) > longestPause {
			rest = longestPause
			break
		}
	}
	w.nextLook.Store(int64(time.Since(w.began) + rest))
}

func (w *way) due() bool { return int64(time.Since(w.began)) >= w.nextLook.Load() }

func (w *way) taken() bool {
	free, err := w.lock.TryLock()
	_ = w.lock.Unlock() // closing the file frees it in any case
	return !free && err == nil
}
