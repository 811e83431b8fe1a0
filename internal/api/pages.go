package api

import (
	"encoding/base64"
	"encoding/binary"
	"hash/crc32"
	"math"

	"onceward/internal/orders"
	"onceward/internal/store"
	"onceward/internal/web"
)

const (
	defaultLimit = 50
	maxLimit     = 500
	// expandedPageBytes is about the most that a page with whole orders holds.
	expandedPageBytes = 4 << 20
)

var pageParameters = []string{"limit", "cursor", "expand"}

func readLimit(q *web.Query) int { return q.Int("limit", 1, maxLimit, defaultLimit) }

// readExpand returns how many bytes of documents a page may hold.
func readExpand(q *web.Query) int {
	if q.OneOf("expand", "order") == "" {
		return 0
	}
	return expandedPageBytes
}

// A cursor marks a row of one owner's list, ledger or feed. It is no secret and grants
// nothing, since every read is bound to the caller's owner. Its checksum also
// covers the name of its list, so a cursor that is damaged or is for another list gives an
// error rather than a wrong page.
//
// Callers keep feed cursors for good, so this encoding must stay readable.
type cursor struct {
	position int64
	// In the feed, this is the event's ID: a restored store uses positions again,
	// but never IDs. In a list by date and in the ledger, it begins with the date.
	detail [16]byte
}

const (
	cursorPayload = 8 + 16
	// The feed's name has no owner in it: another owner's event is simply not found.
	feedList = "events"
)

var cursorText = base64.RawURLEncoding.Strict()

func (c cursor) encode(list string) string {
	payload := append(binary.BigEndian.AppendUint64(nil, uint64(c.position)), c.detail[:]...)
	checksum := crc32.ChecksumIEEE(append([]byte(list), payload...))
	return cursorText.EncodeToString(binary.BigEndian.AppendUint32(payload, checksum))
}

// readCursor returns the zero cursor if none was sent.
func readCursor(q *web.Query, list string) cursor {
	text := q.Get("cursor")
	if text == "" {
		return cursor{}
	}
	if raw, _ := cursorText.DecodeString(text); len(raw) > cursorPayload {
		c := cursor{int64(binary.BigEndian.Uint64(raw) & math.MaxInt64), [16]byte(raw[8:cursorPayload])}
		if c.encode(list) == text {
			return c
		}
	}
	q.AddFault("cursor", "Send a nextCursor from this list and these filters, unchanged, or leave it out to start again.")
	return cursor{}
}

// listCursors are the cursors of one owner's list, in one of its sorts.
type listCursors struct {
	owner string
	sort  store.Sort
}

var listNames = map[store.Sort]string{store.ByCommit: "orders/", store.Newest: "orders-by-date/", store.Oldest: "oldest-orders/"}

func (l listCursors) name() string { return listNames[l.sort] + l.owner }

func (l listCursors) encode(key store.ListKey) string {
	c := cursor{position: key.Position}
	if l.sort != store.ByCommit {
		binary.BigEndian.PutUint64(c.detail[:], uint64(key.Date))
	}
	return c.encode(l.name())
}

func (l listCursors) read(q *web.Query) store.ListKey {
	c := readCursor(q, l.name())
	return store.ListKey{Position: c.position, Date: orders.Time(binary.BigEndian.Uint64(c.detail[:]))}
}

func ledgerCursor(key store.EntryKey, owner string) string {
	c := cursor{position: key.Position}
	binary.BigEndian.PutUint64(c.detail[:], uint64(key.At))
	binary.BigEndian.PutUint64(c.detail[8:], uint64(key.Number))
	return c.encode("ledger/" + owner)
}

func readLedgerCursor(q *web.Query, owner string) store.EntryKey {
	c := readCursor(q, "ledger/"+owner)
	return store.EntryKey{At: orders.Time(binary.BigEndian.Uint64(c.detail[:])), Position: c.position, Number: int64(binary.BigEndian.Uint64(c.detail[8:]))}
}
