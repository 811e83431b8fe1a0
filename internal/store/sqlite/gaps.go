package sqlite

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"slices"

	"onceward/internal/store/sqlstore"
)

// When SQLite moves rows between pages, copies can stay in the unused gap in the
// middle of a page, and secure_delete does not reach them. The word index is the
// only place where rows with personal text move. The layout of a page is in
// https://sqlite.org/fileformat2.html#b_tree_pages.

const wordIndexPages = `SELECT pgno, data FROM dbstat CROSS JOIN sqlite_dbpage ON pgno = pageno
	WHERE name IN ('onceward_words_data', 'onceward_words_idx') AND pagetype IN ('leaf', 'internal')`

// pagesPerWrite keeps each transaction about as long as one batch of commits.
const pagesPerWrite = 256

// A pageVersion is a page's number and the hash of what it held when it was read.
type pageVersion struct {
	number int64
	hash   [sha256.Size]byte
}

// zeroGaps clears the gaps in the word index's pages. It searches on a reading
// connection, so that writes go on meanwhile.
func (e *engine) zeroGaps(ctx context.Context) error {
	var number int64
	var page []byte
	var dirty []pageVersion
	err := e.Query(ctx, sqlstore.ListReads, sqlstore.Query{SQL: wordIndexPages, Dest: []any{&number, &page}, Each: func() error {
		if slices.ContainsFunc(gap(page), func(b byte) bool { return b != 0 }) {
			dirty = append(dirty, pageVersion{number, sha256.Sum256(page)})
		}
		return nil
	}})
	if err != nil {
		return err
	}
	for pages := range slices.Chunk(dirty, pagesPerWrite) {
		if err := e.Write(ctx, func(tx sqlstore.Tx) error {
			for _, version := range pages {
				zeroGap(tx, version)
			}
			return nil
		}); err != nil {
			return err
		}
	}
	return nil
}

// zeroGap leaves a page that has changed since it was read, because it may now have another layout.
func zeroGap(tx sqlstore.Tx, read pageVersion) {
	var page []byte
	tx.Query(sqlstore.Query{SQL: "SELECT data FROM sqlite_dbpage WHERE pgno = ?", Args: sqlstore.Row{read.number}, Dest: []any{&page}})
	if sha256.Sum256(page) == read.hash {
		clear(gap(page))
		tx.Exec("UPDATE sqlite_dbpage SET data = ? WHERE pgno = ?", page, read.number)
	}
}

// gap returns the part of a B-tree page between the pointers to its cells and the cells.
func gap(page []byte) []byte {
	const leafFlag = 8
	header := 12
	if page[0]&leafFlag != 0 {
		header = 8
	}
	cells := int(binary.BigEndian.Uint16(page[3:]))
	start, end := header+2*cells, int(binary.BigEndian.Uint16(page[5:]))
	if start > end || end > len(page) { // The page is damaged.
		return nil
	}
	return page[start:end]
}
