// Package sqlitedb reads another tool's live SQLite database without changing or copying it.
package sqlitedb

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	sqlite "github.com/glebarez/go-sqlite"

	"baton/readers/source"
)

// SQLite's primary result codes.
const (
	codeBusy     = 5
	codeReadOnly = 8
	codeCorrupt  = 11
	codeCantOpen = 14
)

// Source describes a database file. New rows may be in its write-ahead log alone, so that counts too.
func Source(path string, info fs.FileInfo) source.Source {
	s := source.File(path, info)
	if wal := pendingLog(path); wal != nil {
		s.Stamp = fmt.Sprint(wal.Size(), wal.ModTime().UnixNano())
		if wal.ModTime().After(s.ModTime) {
			s.ModTime = wal.ModTime()
		}
	}
	return s
}

// Add reports the database at path, if there is one, as a source that read parses.
func Add(f *source.Finder, path string, rank int, read func(*DB, *source.Output) error) {
	if info, ok := f.File(path); ok {
		s := Source(path, info)
		s.Rank = rank
		s.Read = func(out *source.Output) error { return Read(path, func(db *DB) error { return read(db, out) }) }
		f.Add(s)
	}
}

func pendingLog(path string) fs.FileInfo {
	if wal, err := os.Stat(path + "-wal"); err == nil && wal.Size() > 0 {
		return wal
	}
	return nil
}

// Open opens a database read-only. A busy one is waited for, and then an error.
func Open(path string) (*sql.DB, error) {
	db, err := connect(path, "mode=ro")
	// In a read-only folder SQLite cannot make the log's index. Without a log it needs none.
	if code := codeOf(err); (code == codeReadOnly || code == codeCantOpen) && pendingLog(path) == nil {
		return connect(path, "mode=ro&immutable=1")
	}
	return db, err
}

func connect(path, mode string) (*sql.DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	uri := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: mode + "&_pragma=busy_timeout(3000)&_pragma=query_only(1)",
	}
	db, err := sql.Open("sqlite", uri.String())
	if err != nil {
		return nil, err
	}
	if _, err := db.Exec("PRAGMA schema_version"); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// Read opens a database for the length of read. A query that failed in it fails the whole.
func Read(path string, read func(*DB) error) error {
	conn, err := Open(path)
	if err == nil {
		defer conn.Close()
		db := &DB{conn: conn}
		if err = read(db); db.err != nil {
			err = db.err
		}
	}
	if codeOf(err) == codeBusy {
		return fmt.Errorf("the tool has locked its database; the next scan tries again: %w", err)
	}
	return err
}

func codeOf(err error) int {
	if fault, ok := errors.AsType[*sqlite.Error](err); ok {
		return fault.Code() & 0xff
	}
	return 0
}
