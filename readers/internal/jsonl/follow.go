package jsonl

import (
	"io"
	"os"

	"github.com/cespare/xxhash/v2"

	"baton/readers/internal/decode"
	"baton/readers/source"
)

// The bytes at each end of the part already read that must be unchanged for a file to count as appended to.
const hashedBytes = 4 << 10

// Follow reads what an append-only file has gained since the last scan. It first fills state from
// that scan, and afterwards saves it as JSON; keep it small. A rewritten file is read from its start.
func Follow[S any](out *source.Output, path string, state *S, handle Handler) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()

	var start int64
	if last := out.Cursor; last.Offset > 0 && last.Hash == hashBefore(file, last.Offset) {
		if err := decode.JSON(last.State, state); err != nil {
			return source.ErrRestart
		}
		start, out.Resumed = last.Offset, true
	}
	if _, err := file.Seek(start, io.SeekStart); err != nil {
		return err
	}
	consumed, err := Lines(out, file, handle)
	if err != nil {
		return err
	}
	saved, err := decode.Encode(state)
	out.Cursor = source.Cursor{Offset: start + consumed, Hash: hashBefore(file, start+consumed), State: saved}
	return err
}

// hashBefore is 0 when the file is shorter than offset.
func hashBefore(file *os.File, offset int64) uint64 {
	size := min(offset, hashedBytes)
	var buffer [2 * hashedBytes]byte
	ends := buffer[:2*size]
	for i, at := range []int64{0, offset - size} {
		if _, err := file.ReadAt(ends[int64(i)*size:][:size], at); err != nil {
			return 0
		}
	}
	return xxhash.Sum64(ends) | 1
}
