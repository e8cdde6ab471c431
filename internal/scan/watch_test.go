package scan

import (
	"strconv"
	"testing"
)

func TestWatchesAreCappedAndGoToTheNewestFolders(t *testing.T) {
	const count = 10_000
	v := survey{written: map[string]int64{}}
	for i := range count {
		folder := strconv.Itoa(i)
		v.listed = append(v.listed, folder)
		v.written[folder] = int64(i)
	}
	if watched := v.folders(); len(watched) > count/2 || !watched[strconv.Itoa(count-1)] {
		t.Errorf("%d folders are watched; the newest is: %t", len(watched), watched[strconv.Itoa(count-1)])
	}
}
