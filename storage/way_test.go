package storage

import (
	"path/filepath"
	"testing"
)

func TestAScanGivesWayToEveryHookButNotForEver(t *testing.T) {
	index := filepath.Join(t.TempDir(), "index.db")
	w := newWay(index)
	if w.taken() {
		t.Error("the way is taken before any hook has run")
	}
	first, second := TakeRightOfWay(index), TakeRightOfWay(index)
	first()
	if w.give(); !w.taken() {
		t.Error("the first hook's end freed the way of the second")
	}
	if second(); w.taken() {
		t.Error("the way is taken after the hooks have ended")
	}
}
