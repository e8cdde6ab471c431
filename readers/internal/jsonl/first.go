package jsonl

import (
	"os"

	"baton/readers/source"
)

// How far First looks: what names a session's folder stands near the start.
const firstLines = 64

// First returns the first text that pick finds in a file's opening lines, or "".
// An unreadable file is reported when it is read.
func First(path string, pick func(line []byte) string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	found, lines := "", 0
	_, _ = Lines(&source.Output{}, inSips{file}, func(line []byte) error {
		if found, lines = pick(line), lines+1; found != "" || lines == firstLines {
			return ErrStop
		}
		return nil
	})
	return found
}

// inSips keeps Lines from filling its large buffer for one line.
type inSips struct{ file *os.File }

func (s inSips) Read(p []byte) (int, error) { return s.file.Read(p[:min(len(p), 8<<10)]) }
