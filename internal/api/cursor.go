package api

import (
	"encoding/base64"
	"encoding/binary"
	"hash/crc32"
	"math"

	"github.com/google/uuid"
)

// A cursor is a place in one owner's list or feed. It is no secret and grants
// nothing, since every read is bound to the caller's owner. Its checksum turns
// a damaged cursor into an error rather than a wrong page.
//
// Callers keep feed cursors for good, so this encoding must stay readable.
type cursor struct {
	position int64
	event    uuid.UUID // In the feed only. A restored store uses positions again, but never IDs.
}

const (
	cursorPayload = 8 + len(uuid.UUID{})
	// The feed's scope has no owner: another owner's event is simply not held.
	feedScope = "events"
)

var cursorText = base64.RawURLEncoding.Strict()

func listScope(owner string) string { return "orders/" + owner }

func (c cursor) encode(scope string) string {
	payload := append(binary.BigEndian.AppendUint64(nil, uint64(c.position)), c.event[:]...)
	checksum := crc32.ChecksumIEEE(append([]byte(scope), payload...))
	return cursorText.EncodeToString(binary.BigEndian.AppendUint32(payload, checksum))
}

// cursor returns the zero cursor if none was sent.
func (q *query) cursor(scope string) cursor {
	text := q.values["cursor"]
	if text == "" {
		return cursor{}
	}
	if raw, _ := cursorText.DecodeString(text); len(raw) > cursorPayload {
		c := cursor{int64(binary.BigEndian.Uint64(raw) & math.MaxInt64), uuid.UUID(raw[8:cursorPayload])}
		if c.encode(scope) == text {
			return c
		}
	}
	q.refuse("cursor", "Send a nextCursor from this route, unchanged, or leave it out to start again.")
	return cursor{}
}
