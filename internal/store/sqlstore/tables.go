package sqlstore

import (
	"crypto/sha256"

	"github.com/google/uuid"

	"onceward/internal/idempotency"
	"onceward/internal/orders"
	"onceward/internal/store"
)

// These are the tables of storage format 2, each with the function that makes
// its rows. Times are microseconds since 1970. JSON is kept as bytes, so that no
// database rewrites it. Each engine adds a table for the words of a search.

// Format is the number of the storage format.
const Format = 2

// Tables lists the tables that both engines have.
var Tables = []*Table{Owners, revisions, keys, listings, erasures}

// Owners has a row for each owner. A writer locks it until its commit, so that
// positions follow the order of commit.
var Owners = &Table{
	Name:    "onceward_owners",
	Columns: []Column{{"owner", Text}, {"last_position", Integer}},
	Key:     []string{"owner"},
}

// revisions is the truth: a row for each revision, with its event, its document
// and the request that made it. The current order, a recorded answer, history
// and the feed are all reads of it. Only an erasure ever changes a row, and no
// other table here holds personal text.
var revisions = &Table{
	Name: "onceward_revisions",
	Columns: []Column{
		{"owner", Text}, {"position", Integer}, {"order_id", Text}, {"revision", Integer},
		{"event_id", Bytes}, {"type", Text}, {"status", Text}, {"at", Integer},
		{"actor", Text}, {"idempotency_key", Text}, {"correlation_id", Text},
		// These are empty but in the revision that a request was answered with.
		{"fingerprint", Bytes}, {"method", Text}, {"path", Text}, {"answer_status", Integer}, {"location", Text}, {"requested_at", Integer},
		{"summary", Bytes},
		// The document is last, so that SQLite reads the rest without it. It is NULL if format 1 had not kept it.
		{"document", Bytes},
	},
	Key:     []string{"owner", "position"},
	Indexes: []Index{{Name: "by_order", Columns: "order_id, owner, revision", Unique: true, Needs: "order_id"}},
	Wide:    true,
}

// revisionRow takes a nil request and summary for a revision that no answer holds.
func revisionRow(owner string, e *store.Event, request *idempotency.Record, summary []byte) Row {
	row := append(make(Row, 0, len(revisions.Columns)),
		owner, e.Position, e.OrderID, e.Revision, e.ID[:], string(e.Type), string(e.Status), int64(e.At), e.Actor, e.IdempotencyKey, e.CorrelationID)
	if request == nil {
		return append(row, []byte(nil), "", "", int64(0), "", int64(0), summary, e.Document)
	}
	return append(row, request.Fingerprint[:], request.Method, request.Path, int64(request.Response.Status), request.Response.Location,
		request.CreatedAt.UnixMicro(), summary, e.Document)
}

// eventColumns are those of revisions that [eventDest] scans.
const eventColumns = "position, event_id, type, order_id, revision, status, at, idempotency_key, correlation_id, actor"

func eventDest(e *store.Event) []any {
	return []any{&e.Position, (*uuidColumn)(&e.ID), (*string)(&e.Type), &e.OrderID, &e.Revision, (*string)(&e.Status), (*int64)(&e.At),
		&e.IdempotencyKey, &e.CorrelationID, &e.Actor}
}

// A uuidColumn scans a UUID from its 16 bytes or from its text.
type uuidColumn uuid.UUID

func (u *uuidColumn) Scan(value any) error { return (*uuid.UUID)(u).Scan(value) }

// keys has a narrow row for each key. A completed one points at the revision
// that it was answered with. A void points at none, and has its own details.
var keys = &Table{
	Name: "onceward_keys",
	Columns: []Column{
		{"digest", Bytes}, {"expires_at", Integer}, {"position", Integer}, {"voided_at", Integer}, {"void_correlation_id", Text},
	},
	Key:     []string{"digest"},
	Indexes: []Index{{Name: "by_expiry", Columns: "expires_at"}},
}

func keyRow(digest []byte, r *idempotency.Record, position int64) Row {
	if r.State == idempotency.Voided {
		return Row{digest, r.ExpiresAt.UnixMicro(), int64(0), r.CreatedAt.UnixMicro(), r.CorrelationID}
	}
	return Row{digest, r.ExpiresAt.UnixMicro(), position, int64(0), ""}
}

// keyDigest is unambiguous, because an owner's name holds no NUL.
func keyDigest(key idempotency.Key) []byte { return digest(key.Owner + "\x00" + key.Name) }

// listings has a narrow row for each order, with what lists filter and sort by.
var listings = &Table{
	Name: "onceward_orders",
	Columns: []Column{
		{"owner", Text}, {"position", Integer}, // Of the order's first revision.
		{"latest", Integer}, // The position of its current revision.
		{"status", Text}, {"date", Integer},
		// Digests, because a row that is updated can leave old copies in SQLite's file.
		{"customer", Bytes}, {"email", Bytes},
	},
	Key: []string{"owner", "position"},
	Indexes: []Index{
		{Name: "by_status", Columns: "owner, status, position", Needs: "status"},
		{Name: "by_date", Columns: "owner, date, position", Needs: "date"},
		{Name: "by_customer", Columns: "owner, customer, status, position", Needs: "customer", Sparse: true},
		{Name: "by_email", Columns: "owner, email, position", Needs: "email", Sparse: true},
	},
}

func listingRow(owner string, position, latest int64, o *orders.Order) Row {
	return Row{owner, position, latest, string(o.Status), int64(o.Date()), digest(o.Customer.ID), emailDigest(o.Customer.Email)}
}

func emailDigest(email string) []byte {
	if email == "" {
		return nil
	}
	return digest(orders.FoldCase(email))
}

// digest returns the first 16 bytes of the text's SHA-256, or nil for no text.
func digest(text string) []byte {
	if text == "" {
		return nil
	}
	sum := sha256.Sum256([]byte(text))
	return sum[:16]
}

// erasures has a row for each erasure whose earlier revisions are still being
// rewritten. Until it is gone, reads redact those revisions themselves.
var erasures = &Table{
	Name: "onceward_erasures",
	Columns: []Column{
		{"owner", Text}, {"order_id", Text}, {"revision", Integer},
		{"scrubbed", Integer}, // The revisions up to this one have been rewritten.
	},
	Key: []string{"owner", "order_id", "revision"},
}

func erasureRow(owner, orderID string, revision, scrubbed int64) Row {
	return Row{owner, orderID, revision, scrubbed}
}
