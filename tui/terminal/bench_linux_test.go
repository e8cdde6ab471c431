package terminal

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"baton/internal/testkit/corpus"
	"baton/internal/testkit/ptytest"
)

var keep = flag.String("keep", "", "write the corpora into this folder, and use them again")

// selection starts the selected row, so it is written with the first sessions and with every move.
const selection = "▌"

// BenchmarkDashboard measures what a person waits for, from outside the process.
func BenchmarkDashboard(b *testing.B) {
	for name, shape := range map[string]corpus.Shape{
		"1GB":   {Bytes: 1e9, Sessions: 1500, Largest: 0.1, Seed: 1},
		"50000": {Bytes: 25e7, Sessions: 50_000, Seed: 1},
	} {
		b.Run(name, func(b *testing.B) {
			home := filepath.Join(cmp.Or(*keep, b.TempDir()), name)
			truth := prepare(b, home, shape)
			open := func(b *testing.B) terminal { return measure(b, command(home, home)).settle() }
			b.Run("first-frame", func(b *testing.B) {
				firstRows(b, func() *exec.Cmd { return command(home, home) })
			})
			withoutIndex := func() *exec.Cmd {
				cmd := command(home, home)
				cmd.Env = append(cmd.Env, "BATON_HOME="+b.TempDir())
				return cmd
			}
			b.Run("first-rows-without-index", func(b *testing.B) { firstRows(b, withoutIndex) })
			b.Run("first-index", func(b *testing.B) { firstIndex(b, withoutIndex) })
			b.Run("sort-while-indexing", func(b *testing.B) { sortKey(b, measure(b, withoutIndex())) })
			b.Run("move", func(b *testing.B) { keyToFrame(b, open(b), "j") })
			b.Run("filter", func(b *testing.B) { keyToFrame(b, open(b).typed("/"), "e", "r", "\x7f", "\x7f") })
			b.Run("idle", func(b *testing.B) { idle(b, open(b)) })
			b.Run("idle-in-memory-panel", func(b *testing.B) { idle(b, open(b).typed("m")) })
			b.Run("new-session", func(b *testing.B) { newSession(b, open(b), home) })
			if shape.Largest > 0 {
				b.Run("largest-transcript", func(b *testing.B) { transcript(b, open(b), truth.Largest) })
				b.Run("typical-transcript", func(b *testing.B) { transcript(b, open(b), truth.Typical) })
			}
		})
	}
}

func prepare(b *testing.B, home string, shape corpus.Shape) (truth corpus.Truth) {
	path := filepath.Join(home, "truth.json")
	data, err := os.ReadFile(path)
	if err != nil {
		truth, err = corpus.Write(home, shape)
		must(b, err)
		data, err = json.Marshal(truth)
		must(b, err)
		must(b, os.WriteFile(path, data, 0o600))
	}
	must(b, json.Unmarshal(data, &truth))
	must(b, command(home, home, "scan").Run())
	return truth
}

// timed reports the median and the worst time of a step. What the step returns tidies up, and is not timed.
func timed(b *testing.B, step func() (after func())) {
	var times []time.Duration
	for b.Loop() {
		began := time.Now()
		after := step()
		times = append(times, time.Since(began))
		after()
	}
	slices.Sort(times)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms")
	b.ReportMetric(times[len(times)-1].Seconds()*1000, "worst-ms")
}

// firstRows also reports processor time, which other work on the machine inflates less.
func firstRows(b *testing.B, baton func() *exec.Cmd) {
	var used time.Duration
	timed(b, func() func() {
		t := measure(b, baton())
		used += t.cpu()
		return t.Close
	})
	b.ReportMetric(used.Seconds()*1000/float64(b.N), "cpu-ms")
}

func firstIndex(b *testing.B, baton func() *exec.Cmd) {
	var peak float64
	for b.Loop() {
		t := measure(b, baton()).settle()
		peak = max(peak, t.memory("VmHWM"))
		t.Close()
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(peak, "peak-MiB")
}

func keyToFrame(b *testing.B, t terminal, keys ...string) {
	n := 0
	timed(b, func() func() {
		t.Press(keys[n%len(keys)])
		n++
		t.Grows(ptytest.Patience)
		return func() { t.drain(50 * time.Millisecond) }
	})
	b.ReportMetric(t.memory("VmHWM"), "peak-MiB")
}

// sortKey waits for its own frame, as a scan draws others meanwhile.
func sortKey(b *testing.B, t terminal) {
	orders, n := []string{"most tokens", "by project", "newest first"}, 0
	timed(b, func() func() {
		t.Skip().Press("S").Await(orders[n%len(orders)])
		n++
		return func() { time.Sleep(200 * time.Millisecond) }
	})
}

func idle(b *testing.B, t terminal) {
	began, used := time.Now(), t.cpu()
	for b.Loop() {
		time.Sleep(5 * time.Second)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(100*(t.cpu()-used).Seconds()/time.Since(began).Seconds(), "%core")
	b.ReportMetric(t.memory("VmRSS"), "MiB")
}

func newSession(b *testing.B, t terminal, home string) {
	folders, err := filepath.Glob(filepath.Join(home, ".claude", "projects", "*"))
	must(b, err)
	timed(b, func() func() {
		id := strconv.FormatInt(time.Now().UnixNano(), 36)
		record := fmt.Sprintf(`{"type":"user","uuid":%[1]q,"timestamp":%[2]q,"cwd":"/","message":{"content":%[1]q}}`, id, time.Now().Format(time.RFC3339Nano))
		must(b, os.WriteFile(filepath.Join(folders[0], id+".jsonl"), []byte(record+"\n"), 0o600))
		t.Await(id)
		return func() { t.settle() }
	})
	b.ReportMetric(t.memory("VmHWM"), "peak-MiB")
}

// transcript times selecting a session and reading it at once.
func transcript(b *testing.B, t terminal, file corpus.File) {
	timed(b, func() func() {
		t.Press("/\x1b[200~" + file.ID + "\x1b[201~\r\r").Await("unfold")
		return func() {
			t.Press("q/\x15\rgj")
			t.drain(time.Second)
		}
	})
	b.ReportMetric(t.memory("VmHWM"), "peak-MiB")
}

// terminal is a dashboard whose use of the machine is measured.
type terminal struct {
	*ptytest.Terminal
	b *testing.B
}

func measure(b *testing.B, baton *exec.Cmd) terminal {
	return terminal{start(b, baton, "").Await(selection), b}
}

func (t terminal) typed(keys string) terminal {
	t.Press(keys)
	return t.settle()
}

// drain skips the output until there has been none for a while.
func (t terminal) drain(quiet time.Duration) {
	for t.Skip().Grows(quiet) {
		continue
	}
}

// settle waits until the work behind the screen is done.
func (t terminal) settle() terminal {
	const quiet = 500 * time.Millisecond
	for calm := 0; calm < 6; calm++ {
		used := t.cpu()
		if t.drain(quiet); t.cpu()-used > quiet/50 {
			calm = -1
		}
	}
	return t
}

func (t terminal) cpu() (sum time.Duration) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", t.Cmd.Process.Pid))
	for _, thread := range threads {
		var used time.Duration
		data, _ := os.ReadFile(thread)
		_, _ = fmt.Sscan(string(data), &used)
		sum += used
	}
	return sum
}

func (t terminal) memory(field string) (mebibytes float64) {
	data, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", t.Cmd.Process.Pid))
	must(t.b, err)
	_, value, _ := strings.Cut(string(data), field+":")
	_, err = fmt.Sscan(value, &mebibytes)
	must(t.b, err)
	return mebibytes / 1024
}
