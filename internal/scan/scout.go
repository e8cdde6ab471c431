package scan

import (
	"cmp"
	"path/filepath"
	"slices"
	"sync"
	"unique"

	"github.com/cespare/xxhash/v2"

	"baton/readers/source"
	"baton/storage"
)

// longSurvey is the number of one tool's sources after which an empty index gets its first sessions.
const longSurvey = 4096

// sighting is what a survey keeps of every source, in a tenth of its memory.
type sighting struct {
	id, signature int64
	modified      int64
	path          uint64 // its hash
	folder        unique.Handle[string]
	source        *source.Source // nil when it will not be read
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
	finder    source.Finder
	sightings []sighting
	sifted    int              // sightings that have been compared with the index
	covers    map[uint64]int64 // by a path's hash, the source that covers it
}

func (c *scout) discover(projects []string) {
	c.finder = source.Finder{Env: c.Env, Extra: c.Rules.Roots[c.reader.Tool.ID], Projects: projects, Only: c.only, SubAgents: c.subAgents}
	if c.reader.Streams {
		c.finder.Take = c.take
	}
	if err := guard(func() error { c.reader.Discover(&c.finder); return nil }); err != nil {
		c.finder.Warn(c.reader.Tool.Name, err)
	}
	for _, src := range c.finder.Sources {
		c.take(src)
	}
	c.finder.Sources = nil
}

func (c *scout) take(src source.Source) {
	folder, _ := filepath.Split(src.Path)
	seen := sighting{
		id: storage.SourceID(c.reader.Tool.ID, src.Key), signature: c.signature(c.reader, &src),
		modified: src.ModTime.UnixMicro(), path: xxhash.Sum64String(src.Path), folder: unique.Make(folder), source: &src,
	}
	for _, path := range src.Covers {
		if c.covers == nil {
			c.covers = map[uint64]int64{}
		}
		c.covers[xxhash.Sum64String(path)] = seen.id
	}
	if c.needs != nil && !c.needs(new(seen.item(c.reader))) {
		seen.source = nil
	}
	c.sightings = append(c.sightings, seen)
	if c.sift(); len(c.sightings) == longSurvey && c.early != nil {
		c.earlyOnce.Do(c.readNewest)
	}
}

// sift lets go of the unchanged sources, once the index has said which they are.
func (c *scout) sift() {
	select {
	case <-c.answered:
	default:
		return
	}
	for ; c.sifted < len(c.sightings); c.sifted++ {
		if seen := &c.sightings[c.sifted]; c.stored[seen.id] == seen.signature {
			seen.source = nil
		}
	}
}

// readNewest gives an empty index the newest small sessions found so far. What fails is left to the scan.
func (c *scout) readNewest() {
	if <-c.answered; c.stored == nil || len(c.stored) > 0 {
		return
	}
	var items []item
	for _, seen := range slices.SortedFunc(slices.Values(c.sightings), sighting.compare) {
		if len(items) < screenful && seen.source.Size < smallSource {
			items = append(items, seen.item(c.reader))
		}
	}
	if c.early(slices.Clone(items)) == nil {
		c.readEarly = items
	}
}
