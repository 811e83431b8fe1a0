package sqlstore

import (
	"crypto/sha256"
	"fmt"

	"github.com/google/uuid"

	"onceward/internal/idempotency"
	"onceward/internal/orders"
	"onceward/internal/store"
)

// These tables are the truth, each with the function that makes its rows. Those
// in derived.go follow from them. Times are microseconds since 1970. JSON is kept
// as bytes, so that no database rewrites it.

// feeds has a row for each owner. A writer locks it until its commit, so
// that positions follow the order of commit.
var (
	feeds      = &Table{Name: "onceward_feeds", Columns: []string{"owner", "last_position"}, Key: []string{"owner"}}
	wholeFeeds = &Table{Name: feeds.Name, Columns: []string{"owner", "last_position", "restored_position", "last_format_3_position"}, Key: feeds.Key}
)

// MarkRestored records where each owner's feed stood when the store was restored.
// An order whose latest revision is not past that may have had later ones, so it skips their numbers.
const MarkRestored = "UPDATE onceward_feeds SET restored_position = last_position"

// RestoredNotice is what an engine logs when it has noticed a restore, and marked it.
const RestoredNotice = "the store was restored from a backup, so each order's next step skips revision numbers"

// revisions has a row for each revision, with its event, its document and the
// request that made it. The current order, a recorded answer, history and the
// feed are all reads of it. Only an erasure ever changes a row, and no other
// table holds personal text.
var revisions = &Table{
	Name: "onceward_revisions",
	Columns: []string{
		"owner", "position", "order_id", "revision", "event_id", "type", "status", "at", "occurred_at", "actor", "idempotency_key", "correlation_id",
		// A request that makes several revisions is recorded in the last. The others have these empty.
		"fingerprint", "method", "path", "answer_status", "location", "requested_at", "summary",
		"document", // NULL if format 1 had not kept it.
	},
	Key: []string{"owner", "position"},
}

// revisionRow takes a nil request and summary for all but the last of a request's revisions.
func revisionRow(owner string, e *store.Event, request *idempotency.Record, summary []byte) Row {
	occurredAt := ""
	if e.OccurredAt != nil {
		occurredAt = e.OccurredAt.String()
	}
	row := append(make(Row, 0, len(revisions.Columns)), owner, e.Position, e.OrderID, e.Revision,
		e.ID[:], string(e.Type), string(e.Status), int64(e.At), occurredAt, e.Actor, e.IdempotencyKey, e.CorrelationID)
	if request == nil {
		return append(row, []byte(nil), "", "", int64(0), "", int64(0), summary, e.Document)
	}
	return append(row, request.Fingerprint[:], request.Method, request.Path, int64(request.Response.Status), request.Response.Location,
		request.CreatedAt.UnixMicro(), summary, e.Document)
}

// eventColumns are those of revisions that [eventDest] scans.
const eventColumns = "position, event_id, type, order_id, revision, status, at, occurred_at, idempotency_key, correlation_id, actor"

func eventDest(e *store.Event) []any {
	return []any{&e.Position, (*uuidColumn)(&e.ID), (*string)(&e.Type), &e.OrderID, &e.Revision, (*string)(&e.Status), (*int64)(&e.At),
		optionalTimeColumn{&e.OccurredAt}, &e.IdempotencyKey, &e.CorrelationID, &e.Actor}
}

// A uuidColumn scans a UUID from its 16 bytes or from its text.
type uuidColumn uuid.UUID

func (u *uuidColumn) Scan(value any) error { return (*uuid.UUID)(u).Scan(value) }

// An optionalTimeColumn scans a time from its text, and nil from "".
type optionalTimeColumn struct{ time **orders.Time }

func (c optionalTimeColumn) Scan(value any) error {
	*c.time = nil
	if value == "" {
		return nil
	}
	*c.time = new(orders.Time)
	return (*c.time).UnmarshalText(fmt.Append(nil, value))
}

// keys has a narrow row for each key. A completed one points at the revision
// that it was answered with. A void points at none, and has its own details.
var keys = &Table{
	Name:    "onceward_keys",
	Columns: []string{"digest", "expires_at", "position", "voided_at", "void_correlation_id"},
	Key:     []string{"digest"},
}

// Expiring is the condition of the index of expiries, which leaves permanent keys
// out. A statement must hold it to use that index.
const Expiring = "expires_at < 253370764800000000"

func keyRow(digest []byte, r *idempotency.Record, position int64) Row {
	if r.State == idempotency.Voided {
		return Row{digest, r.ExpiresAt.UnixMicro(), int64(0), r.CreatedAt.UnixMicro(), r.CorrelationID}
	}
	return Row{digest, r.ExpiresAt.UnixMicro(), position, int64(0), ""}
}

// keyDigest is stored, so it can never change. It is unambiguous, because an owner's name holds no NUL.
func keyDigest(key idempotency.Key) []byte {
	sum := sha256.Sum256([]byte(key.Owner + "\x00" + key.Name))
	return sum[:16]
}

// scrubs has a row for each erased order whose earlier revisions are still being
// rewritten. Until it is gone, reads redact those revisions themselves.
var scrubs = &Table{
	Name: "onceward_pending_scrubs",
	Columns: []string{
		"owner", "order_id",
		"revision",  // Of its latest erasure.
		"scrubbed",  // The revisions up to this one hold no personal data.
		"erased_at", // Of its oldest unfinished erasure.
		"served_at", // When it last had a turn.
	},
	Key: []string{"owner", "order_id"},
}
