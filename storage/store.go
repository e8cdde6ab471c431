// Package storage is baton's index: one SQLite file with the catalog of sessions, their archived
// transcripts, the search index, usage and the user's own data.
//
// It holds things that cannot be rebuilt, so it is never dropped to upgrade or repair it.
package storage

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/glebarez/sqlite"
	"gorm.io/gorm"
	"gorm.io/gorm/logger"
)

// ErrNotFound means that the index has no such record.
var ErrNotFound = errors.New("not found")

// Writers take the lock when they begin, so that two of them wait for each other instead of failing.
const connectionOptions = "_txlock=immediate&_pragma=busy_timeout(60000)&_pragma=synchronous(normal)&_pragma=journal_size_limit(16777216)"

// Store is an open index. It is safe for concurrent use, and so is its file by several processes.
type Store struct {
	db   *gorm.DB
	pool *sql.DB
	path string

	batchWeight int
}

// Open opens the index at path, creating or migrating it as needed.
func Open(path string) (*Store, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, fmt.Errorf("%w: %w", errNoFolder, err)
	}
	// SQLite would create the file readable by all; its side files copy this mode.
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600); err == nil {
		_ = file.Close() // nothing was written
	}
	s, err := connect(path)
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	if err := s.migrate(); err != nil {
		return nil, errors.Join(fmt.Errorf("open %s: %w", path, err), s.Close())
	}
	return s, nil
}

func connect(path string, options ...string) (*Store, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/"), RawQuery: strings.Join(append(options, connectionOptions), "&")}
	db, err := gorm.Open(sqlite.Open(uri.String()), &gorm.Config{Logger: logger.Discard, SkipDefaultTransaction: true, DisableAutomaticPing: true})
	if err != nil {
		return nil, err
	}
	pool, err := db.DB()
	if err != nil {
		return nil, err
	}
	pool.SetMaxIdleConns(8)
	return &Store{db: db, pool: pool, path: path, batchWeight: batchWeight}, nil
}

// SpareMemory trades the speed of a long scan for memory: small batches, and a small page cache, on which
// the driver's allocator spends four times its size. Nothing else may be using the Store.
func (s *Store) SpareMemory() error {
	lean, err := connect(s.path, "_pragma=cache_size(48)")
	if err != nil {
		return err
	}
	*s, *lean = *lean, *s
	s.batchWeight = smallBatchWeight
	return lean.Close()
}

// Close closes the index.
func (s *Store) Close() error { return s.pool.Close() }

// Path is the index's file.
func (s *Store) Path() string { return s.path }

// write runs change in one transaction. Keep it short: every other writer waits.
func (s *Store) write(ctx context.Context, change func(tx *gorm.DB) error) error {
	return s.db.WithContext(ctx).Transaction(change)
}

// read runs queries on one snapshot, and holds up no writer.
func (s *Store) read(ctx context.Context, queries func(tx *gorm.DB) error) error {
	return s.db.WithContext(ctx).Transaction(queries, &sql.TxOptions{ReadOnly: true})
}

// found turns GORM's error for a missing record into ours.
func found(err error) error {
	if errors.Is(err, gorm.ErrRecordNotFound) {
		return ErrNotFound
	}
	return err
}

// each runs a query without GORM's reflection, for the paths where that shows. After each row has
// been scanned into columns it calls visit.
func each(tx *gorm.DB, query string, args []any, columns []any, visit func() error) error {
	rows, err := tx.Statement.ConnPool.QueryContext(tx.Statement.Context, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(columns...); err != nil {
			return err
		}
		if err := visit(); err != nil {
			return err
		}
	}
	return rows.Err()
}

// exec runs a statement without GORM's reflection.
func exec(tx *gorm.DB, statement string, args ...any) error {
	_, err := tx.Statement.ConnPool.ExecContext(tx.Statement.Context, statement, args...)
	return err
}
