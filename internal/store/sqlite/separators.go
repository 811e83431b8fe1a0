package sqlite

import (
	"context"
	"encoding/binary"

	"onceward/internal/store/sqlstore"
)

// FTS5 finds a page of its index by a separator: the start of the page's first
// word, in the table onceward_words_idx. Deleting that word leaves the separator,
// which can be most of a name. The layouts used here are in SQLite's fts5_index.c.

// staleSeparators selects the separators that their page no longer holds. A merge may have dropped the page.
const staleSeparators = `SELECT segid, term, block FROM onceward_words_idx LEFT JOIN onceward_words_data ON id = (segid << 37) + (pgno >> 1)
	WHERE length(term) > 0 AND (block IS NULL OR instr(block, term) = 0)`

// renewSeparators replaces each stale separator with its page's first word. It
// searches on a reading connection, so that writes go on meanwhile.
func (e *engine) renewSeparators(ctx context.Context) error {
	var segment int64
	var separator, page []byte
	var stale []sqlstore.Row
	dest := []any{&segment, &separator, &page}
	err := e.Query(ctx, sqlstore.ListReads, sqlstore.Query{SQL: staleSeparators, Dest: dest, Each: func() error {
		stale = append(stale, sqlstore.Row{segment, separator})
		return nil
	}})
	if err != nil || len(stale) == 0 {
		return err
	}
	return e.Write(ctx, func(tx sqlstore.Tx) error {
		const same = "segid = $1 AND term = $2"
		for _, key := range stale {
			segment = 0 // It stays so if a merge has removed the separator since.
			tx.Query(sqlstore.Query{SQL: staleSeparators + " AND " + same, Args: key, Dest: dest})
			if segment == 0 {
				continue
			}
			if page == nil {
				tx.Exec("DELETE FROM onceward_words_idx WHERE "+same, key...)
			} else if word := firstWord(page); word != nil {
				tx.Exec("UPDATE onceward_words_idx SET term = $3 WHERE "+same, append(key, word)...)
			}
		}
		return nil
	})
}

// firstWord returns nil if the page has no word. Bytes 2 and 3 say where the
// page's footer is, and the footer begins with where its first word is.
func firstWord(page []byte) []byte {
	footer := page[binary.BigEndian.Uint16(page[2:]):]
	if len(footer) == 0 {
		return nil
	}
	offset, _ := readVarint(footer)
	length, rest := readVarint(page[offset:])
	return rest[:length]
}

// readVarint reads SQLite's kind, in which the highest seven bits come first.
func readVarint(b []byte) (value int, rest []byte) {
	for ; b[0] >= 0x80; b = b[1:] {
		value = value<<7 | int(b[0]&0x7f)
	}
	return value<<7 | int(b[0]), b[1:]
}
