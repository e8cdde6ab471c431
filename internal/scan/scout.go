package scan

import (
	"cmp"
	"path/filepath"
	"slices"
	"sync"

	"github.com/cespare/xxhash/v2"

	"baton/readers/source"
	"baton/storage"
)

// heldSources is how many of a tool's small changed sources a whole scan keeps, at least: see backlog.
const heldSources = 1024

// sighting is what a survey keeps of every source, in a tenth of its memory.
type sighting struct {
	id, signature  int64
	size, modified int64
	path           uint64         // its hash
	source         *source.Source // nil when it has been let go
}

// compare puts the newest first.
func (a sighting) compare(b sighting) int {
	return cmp.Or(cmp.Compare(b.modified, a.modified), cmp.Compare(a.path, b.path))
}

func (a sighting) item(reader *source.Reader) item {
	return item{Source: a.source, reader: reader, id: a.id, signature: a.signature}
}

// canvass is what the scouts of one survey share.
type canvass struct {
	*Scanner
	query
	answered  chan struct{} // closed when stored is set
	stored    map[int64]int64
	earlyOnce sync.Once
	readEarly []item
}

// scout runs one reader's part of a survey.
type scout struct {
	*canvass
	reader    *source.Reader
	finder    *source.Finder
	sightings []sighting
	sifted    int              // how many sightings have been compared with the index
	held      []int            // those of them that are small and changed, and not let go
	written   map[string]int64 // by folder, the time of its newest source
	covers    map[uint64]int64 // by a path's hash, the source that covers it
}

// find hands each of a reader's sources to take, as early as the reader allows.
func (s *Scanner) find(reader *source.Reader, q query, projects []string, take func(source.Source)) *source.Finder {
	f := &source.Finder{Env: s.Env, Extra: s.Rules.Roots[reader.Tool.ID], Projects: projects, Only: q.only, SubAgents: q.subAgents}
	if reader.Streams {
		f.Take = take
	}
	if err := guard(func() error { reader.Discover(f); return nil }); err != nil {
		f.Warn(reader.Tool.Name, err)
	}
	for _, src := range f.Sources {
		take(src)
	}
	f.Sources = nil
	return f
}

func (s *Scanner) itemOf(reader *source.Reader, src *source.Source) item {
	return item{Source: src, reader: reader, id: storage.SourceID(reader.Tool.ID, src.Key), signature: s.signature(reader, src)}
}

func (c *scout) take(src source.Source) {
	it := c.itemOf(c.reader, &src)
	folder, _ := filepath.Split(src.Path)
	seen := sighting{id: it.id, signature: it.signature, size: src.Size, modified: src.ModTime.UnixMicro(), path: xxhash.Sum64String(src.Path)}
	c.written[folder] = max(c.written[folder], seen.modified)
	if c.needs == nil || c.needs(it) {
		seen.source = &src
	}
	for _, path := range src.Covers {
		c.covers[xxhash.Sum64String(path)] = it.id
	}
	c.sightings = append(c.sightings, seen)
	select {
	case <-c.answered:
		c.sift()
	default:
	}
}

// sift lets go of the unchanged sources, and for a whole scan of the older small ones too.
func (c *scout) sift() {
	for ; c.sifted < len(c.sightings); c.sifted++ {
		if seen := &c.sightings[c.sifted]; c.stored[seen.id] == seen.signature {
			seen.source = nil
		} else if c.early != nil && c.reader.Streams && seen.size < smallSource {
			c.held = append(c.held, c.sifted)
		}
	}
	if len(c.held) < 2*heldSources {
		return
	}
	slices.SortFunc(c.held, func(a, b int) int { return c.sightings[a].compare(c.sightings[b]) })
	for _, at := range c.held[heldSources:] {
		c.sightings[at].source = nil
	}
	if c.held = c.held[:heldSources]; len(c.stored) == 0 && c.Rules.MaxSessions == 0 {
		c.earlyOnce.Do(c.readNewest)
	}
}

// readNewest gives an empty index its first sessions. What fails is left to the scan.
func (c *scout) readNewest() {
	var items []item
	for _, at := range c.held[:screenful] {
		items = append(items, c.sightings[at].item(c.reader))
	}
	if c.early(items) == nil {
		c.readEarly = items
	}
}
