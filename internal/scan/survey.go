package scan

import (
	"cmp"
	"context"
	"encoding/binary"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/cespare/xxhash/v2"

	"baton/internal/git"
	"baton/readers/source"
)

// item is a source as it is on disk now.
type item struct {
	*source.Source
	reader    *source.Reader
	id        int64
	signature int64
	unseen    bool // the index had no such source when it was surveyed
}

// query says what a survey is for.
type query struct {
	readers func(*source.Reader) bool
	// only and subAgents let a reader leave out other sessions: see source.Finder.
	only      string
	subAgents []string
	// needs picks the sources that the caller may read. Without it they are all that have changed.
	needs func(item) bool
	// early marks a whole scan, which can leave a backlog. It reads some sources while a long first survey goes on.
	early func([]item) error
}

// survey sets what is on disk beside what the index last saw.
type survey struct {
	items    []item           // those that the query needs
	digest   int64            // changes with any source
	written  map[string]int64 // by folder, the time of its newest source
	backlog  backlog
	projects []string
	stored   map[int64]int64
	present  map[int64]bool  // on disk, also beyond the user's cap
	covered  map[int64]int64 // sources left to another tool's reader, and that reader's source
	listed   []string
	owners   owners
}

func everyReader(*source.Reader) bool { return true }

func usesProjects(r *source.Reader) bool { return r.UsesProjects }

func readerOf(tool string) func(*source.Reader) bool {
	return func(r *source.Reader) bool { return r.Tool.ID == tool }
}

func (v *survey) differs(it item) bool { return v.stored[it.id] != it.signature }

// behind reports whether the index has anything to read.
func (v *survey) behind() bool {
	return len(v.backlog.unseen) > 0 || slices.ContainsFunc(v.items, v.differs)
}

func (v *survey) changed() []item {
	var changed []item
	for _, it := range v.items {
		if v.differs(it) {
			it.unseen = v.stored[it.id] == 0
			changed = append(changed, it)
		}
	}
	return changed
}

func (s *Scanner) discover(ctx context.Context, q query) (*survey, error) {
	shared := &canvass{Scanner: s, query: q, answered: make(chan struct{})}
	var scouts []*scout
	var tools []string
	for i := range s.Readers {
		if reader := &s.Readers[i]; q.readers(reader) && !slices.Contains(s.Rules.Disabled, reader.Tool.ID) {
			scouts = append(scouts, &scout{canvass: shared, reader: reader, written: map[string]int64{}, covers: map[uint64]int64{}})
			tools = append(tools, reader.Tool.ID)
		}
	}
	var group sync.WaitGroup
	start := func(inProjects bool, projects []string) {
		for _, c := range scouts {
			if c.reader.UsesProjects == inProjects {
				group.Go(func() { c.finder = s.find(c.reader, q, projects, c.take) })
			}
		}
	}
	// The index is asked meanwhile, one question at a time: a second connection costs more than they do.
	start(false, nil)
	var projects []string
	var err error
	if slices.ContainsFunc(scouts, func(c *scout) bool { return c.reader.UsesProjects }) {
		projects, err = s.projects(ctx)
		start(true, projects)
	}
	if q.needs == nil && err == nil {
		if shared.stored, err = s.Store.Signatures(ctx, tools); err == nil {
			close(shared.answered)
		}
	}
	if group.Wait(); err != nil {
		return nil, err
	}
	for _, it := range shared.readEarly {
		shared.stored[it.id] = it.signature
	}
	v := shared.collect(scouts)
	if v.projects = projects; q.needs != nil {
		ids := make([]int64, len(v.items))
		for i := range v.items {
			ids[i] = v.items[i].id
		}
		v.stored, err = s.Store.SignaturesOf(ctx, ids)
	}
	return v, err
}

func (shared *canvass) collect(scouts []*scout) *survey {
	v := &survey{
		stored: shared.stored, covered: map[int64]int64{}, written: map[string]int64{},
		backlog: backlog{unseen: map[int64]bool{}}, owners: owners{covering: map[string]bool{}},
	}
	covers, count := map[uint64]int64{}, 0
	for _, c := range scouts {
		count += len(c.sightings)
		for path, by := range c.covers {
			covers[path], v.owners.covering[c.reader.Tool.ID] = by, true
		}
	}
	v.present = make(map[int64]bool, count)
	for _, c := range scouts {
		v.owners.places = append(v.owners.places, Place{c.reader.Tool.ID, c.finder.Looked, c.finder.Sealed, c.finder.Warnings})
		v.listed = append(v.listed, c.finder.Listed...)
		maps.Copy(v.written, c.written)
		slices.SortFunc(c.sightings, sighting.compare)
		for place, seen := range c.sightings {
			by, covered := covers[seen.path]
			switch {
			case covered && by != seen.id:
				v.covered[seen.id] = by
			case !v.present[seen.id] && (shared.Rules.MaxSessions == 0 || place < shared.Rules.MaxSessions):
				if seen.source != nil {
					v.items = append(v.items, seen.item(c.reader))
				} else if shared.early != nil && shared.stored[seen.id] != seen.signature {
					v.backlog.add(c.reader, seen, shared.stored[seen.id] == 0)
				}
				v.digest += seen.signature
			}
			v.present[seen.id] = true
		}
	}
	return v
}

func newestFirst(a, b item) int {
	if order := b.ModTime.Compare(a.ModTime); order != 0 {
		return order
	}
	return cmp.Compare(a.Path, b.Path)
}

// signature changes whenever reading the source again could give something else.
func (s *Scanner) signature(reader *source.Reader, src *source.Source) int64 {
	data := append(append(make([]byte, 0, 512), src.Path...), src.Stamp...)
	for _, number := range [...]int64{src.Size, src.ModTime.UnixNano(), int64(reader.Version)} {
		data = binary.AppendVarint(data, number)
	}
	for _, folder := range s.Rules.Excluded {
		data = append(data, folder...)
	}
	return int64(xxhash.Sum64(data)>>1) | 1
}

// projects lists the folders in which a tool may keep its store.
func (s *Scanner) projects(ctx context.Context) ([]string, error) {
	const rootDepth = 2
	folders, err := s.Store.Folders(ctx)
	if dir, err := os.Getwd(); err == nil {
		folders = append(folders, dir, git.Locate(dir).Root)
	}
	finder := source.Finder{Env: s.Env}
	level := slices.DeleteFunc(filepath.SplitList(s.Env.Getenv("BATON_PROJECT_ROOTS")), func(root string) bool { return root == "" })
	for i := range level {
		level[i], _ = filepath.Abs(level[i]) // fails only without a working folder, and then finds nothing
	}
	folders = append(folders, level...)
	for range rootDepth {
		var below []string
		for _, dir := range level {
			below = append(below, finder.Dirs(dir)...)
		}
		folders, level = append(folders, below...), below
	}
	slices.Sort(folders)
	return slices.Compact(folders), err
}
