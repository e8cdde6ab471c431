package tui

import (
	"context"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

func metric(name string) uint64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// fitCollector lets the heap grow by a fixed amount between two collections, where Go would let it double.
// It runs again after each of them.
func fitCollector(ctx context.Context) {
	const headroom, leastPercent, mostPercent = 8 << 20, 20, 200
	if ctx.Err() == nil {
		percent := 100 * headroom / max(1, metric("/gc/heap/live:bytes"))
		debug.SetGCPercent(int(min(max(percent, leastPercent), mostPercent)))
		runtime.AddCleanup(new(*byte), fitCollector, ctx)
	}
}

// keepHeapSmall runs beside the screen. A survey or a long transcript needs much memory for a moment,
// and an idle Go program would hold on to it for minutes.
func keepHeapSmall(ctx context.Context) {
	const (
		interval = 2 * time.Second
		slack    = 12 << 20
	)
	fitCollector(ctx)
	var before, atTrim uint64
	for ticks := time.Tick(interval); ; {
		select {
		case <-ticks:
		case <-ctx.Done():
			return
		}
		allocated := metric("/gc/heap/allocs:bytes")
		if idle := allocated-before < slack/10; idle && allocated-atTrim > slack {
			debug.FreeOSMemory()
			atTrim = allocated
		}
		before = allocated
	}
}
