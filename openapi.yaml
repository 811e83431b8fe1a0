openapi: 3.1.0
info:
  title: Onceward
  version: "1"
  summary: An order service that is safe to retry.
  description: |
    Each intention takes effect once, on the version that was reviewed. Three things are kept apart:

    - The **idempotency key**, in `Idempotency-Key` or the body's `requestId`: was this done already?
    - The **revision**, in the body's `expectedRevision`: is this what I reviewed?
    - The **correlation ID**, in `X-Correlation-ID`: for tracing. It never decides anything.

    Make one key for each intention, and keep it with the request. After no answer, or an error with
    `retryable: true`, send the same request with the same key, or void the key. Branch on `error`, not on
    the status: unlike the IETF Idempotency-Key draft, reuse of a key is 409 and a missing key is 422.

    Later releases may add members, order states, event types and error codes, so tolerate what you do not
    know. Requests are strict: an unknown member, or an unknown or repeated query parameter, is 422. A body is
    at most 2 MiB, nested at most 16 deep. A character is a Unicode code point. `HEAD` works wherever `GET` does.

    The request schemas show the usual form of each member. Other forms that have one meaning are accepted too:
    `null`, `""`, `{}` or `[]` for an absent member, a JSON number for an amount, a whole number for an ID, a SKU, a
    postcode or a phone number, and digits in a string for a quantity or a line.
servers:
  - url: /
security:
  - bearer: []
  - {}
tags:
  - name: orders
  - name: requests
    description: Settle a doubt about a key.
  - name: events
  - name: tokens
  - name: operations

paths:
  /api/orders:
    post:
      tags: [orders]
      operationId: createOrder
      summary: Create an order
      description: |
        Makes a draft at revision 1. With `status: confirmed` it is also confirmed, in the same commit, and is
        at revision 2. An `id` of your own stops a duplicate even after the key has expired.
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
        - $ref: "#/components/parameters/CorrelationID"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NewOrder"}
            examples:
              small:
                summary: A small draft
                value:
                  currency: GBP
                  items: [{sku: MUG-01, quantity: 2, unitPrice: "6.50"}]
              full:
                summary: A web shop's order
                value:
                  id: SHOP-1042
                  currency: EUR
                  placedAt: "2026-03-01T10:30:00+01:00"
                  customer: {id: C-77, name: Accounts, company: Example Cafe, email: cafe@example.com, phone: "+353 20 910 0000"}
                  billingAddress: {company: Example Cafe, line1: 1 Sample Quay, city: Cork, country: IE}
                  shippingAddress:
                    name: Back door
                    line1: 12 Sample Lane
                    line2: Ground floor
                    city: Cork
                    region: Munster
                    postalCode: T12 X000
                    country: IE
                  items: [{sku: MUG-01, name: Stoneware mug, quantity: 24, unitPrice: "6.50", total: "156.00", tax: "35.88", discount: "5.00"}]
                  shipping: "9.00"
                  tax: "37.95"
                  discount: "5.00"
                  total: "197.95"
                  note: Ring twice
                  metadata: {source: phone}
              confirmed:
                summary: Confirmed at once, with the key in the body
                value:
                  requestId: shop:create:SHOP-1043
                  id: SHOP-1043
                  status: confirmed
                  currency: JPY
                  items: [{sku: TEA-100, quantity: 3, unitPrice: "500"}]
      responses:
        "201": {$ref: "#/components/responses/OrderCreated"}
        "400": {$ref: "#/components/responses/MalformedJSON"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "409": {$ref: "#/components/responses/Conflict"}
        "413": {$ref: "#/components/responses/BodyTooLarge"}
        "415": {$ref: "#/components/responses/UnsupportedMediaType"}
        "422": {$ref: "#/components/responses/Invalid"}
        "500": {$ref: "#/components/responses/InternalError"}
        "503": {$ref: "#/components/responses/Unavailable"}
    get:
      tags: [orders]
      operationId: listOrders
      summary: List orders
      description: |
        Newest first: by the order's date if `from` or `to` is given, and otherwise by order of commit. Filters
        combine, and an order is found as soon as its write is answered. Paging never repeats an order, nor skips
        one that existed when it began and still matches, unless its date is edited meanwhile in a list by date.
        An empty parameter is the same as none.
      parameters:
        - name: status
          in: query
          schema: {type: string, enum: [draft, confirmed, fulfilled, cancelled]}
        - name: customerId
          in: query
          schema: {type: string, maxLength: 255}
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Words"
        - $ref: "#/components/parameters/Email"
        - $ref: "#/components/parameters/From"
        - $ref: "#/components/parameters/To"
        - $ref: "#/components/parameters/Expand"
        - $ref: "#/components/parameters/CorrelationID"
      responses:
        "200":
          description: A page of summaries.
          headers:
            X-Correlation-ID: {$ref: "#/components/headers/CorrelationID"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/OrderPage"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "422": {$ref: "#/components/responses/Invalid"}
        "500": {$ref: "#/components/responses/InternalError"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/orders.csv:
    get:
      tags: [orders]
      operationId: exportOrders
      summary: Export orders for a spreadsheet
      description: |
        Streams every order that the list with these filters holds, in the list's order. Like paging, it is not a
        snapshot. The file is RFC 4180 in UTF-8 with a byte-order mark. A text cell that a spreadsheet would run as
        a formula gets a leading `'`. If the export fails half-way, the connection is cut.
      parameters:
        - name: rows
          in: query
          description: |
            `orders`, the default, has the columns `id`, `status`, `revision`, `date`, `currency`, `customerId`,
            `customerName`, `customerEmail`, `country`, `subtotal`, `shipping`, `tax`, `includedTax`, `discount`, `total`
            and `refunded`. `lines` has `id`, `status`, `date`, `currency`, `line`, `sku`, `name`, `quantity`,
            `unitPrice`, `total`, `tax`, `discount`, `shipped` and `returned`.
          schema: {type: string, pattern: "^(orders|lines)?$"}
        - name: status
          in: query
          schema: {$ref: "#/components/schemas/Status"}
        - name: customerId
          in: query
          schema: {type: string, maxLength: 255}
        - $ref: "#/components/parameters/Words"
        - $ref: "#/components/parameters/Email"
        - $ref: "#/components/parameters/From"
        - $ref: "#/components/parameters/To"
        - $ref: "#/components/parameters/CorrelationID"
      responses:
        "200":
          description: A header row, and a row for each order or line.
          headers:
            X-Correlation-ID: {$ref: "#/components/headers/CorrelationID"}
          content:
            text/csv: {}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "422": {$ref: "#/components/responses/Invalid"}
        "500": {$ref: "#/components/responses/InternalError"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/orders/{id}:
    get:
      tags: [orders]
      operationId: getOrder
      summary: Read an order
      parameters:
        - $ref: "#/components/parameters/OrderID"
        - $ref: "#/components/parameters/CorrelationID"
      responses:
        "200":
          description: The order as it is now.
          headers:
            X-Correlation-ID: {$ref: "#/components/headers/CorrelationID"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/OrderAnswer"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "422": {$ref: "#/components/responses/Invalid"}
        "500": {$ref: "#/components/responses/InternalError"}
        "503": {$ref: "#/components/responses/Unavailable"}
    patch:
      tags: [orders]
      operationId: editOrder
      summary: Edit a draft
      description: |
        Each member sent replaces that member whole, and the others stay. `null` or `""` clears any but
        `currency`; so do `{}` and `[]`, for clients that cannot send `null`. The merged order is validated after
        the revision is checked. A new currency converts nothing. The revision advances even if nothing differs.

        An order that was read can be sent back: `id`, `status`, `revision`, `createdAt`, `updatedAt` and `erasedAt`
        are ignored if they are empty or unchanged, and refused if not. An edit that sends `items` but not `tax`
        keeps the part of the tax that belonged to no line, and likewise for `discount`.
      parameters:
        - $ref: "#/components/parameters/OrderID"
        - $ref: "#/components/parameters/IdempotencyKey"
        - $ref: "#/components/parameters/CorrelationID"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/OrderEdit"}
            examples:
              note:
                summary: Change the note, and clear the discount
                value: {expectedRevision: 1, note: Deliver after noon, discount: null}
      responses:
        "200": {$ref: "#/components/responses/OrderChanged"}
        "400": {$ref: "#/components/responses/MalformedJSON"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "413": {$ref: "#/components/responses/BodyTooLarge"}
        "415": {$ref: "#/components/responses/UnsupportedMediaType"}
        "422": {$ref: "#/components/responses/Invalid"}
        "500": {$ref: "#/components/responses/InternalError"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/orders/{id}/revisions/{n}:
    get:
      tags: [orders]
      operationId: getRevision
      summary: Read an order as it stood at a revision
      description: |
        Every revision is kept for good. The error is `revision_not_found` if the order has no such revision, or if
        its contents were gone before the store was upgraded from format 1.
      parameters:
        - $ref: "#/components/parameters/OrderID"
        - name: n
          in: path
          required: true
          schema: {$ref: "#/components/schemas/Revision"}
          example: 1
        - $ref: "#/components/parameters/CorrelationID"
      responses:
        "200":
          description: The order as it stood.
          headers:
            X-Correlation-ID: {$ref: "#/components/headers/CorrelationID"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/OrderAnswer"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "422": {$ref: "#/components/responses/Invalid"}
        "500": {$ref: "#/components/responses/InternalError"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/orders/{id}/confirm:
    post:
      tags: [orders]
      operationId: confirmOrder
      summary: Confirm a draft
      description: It needs at least one item, and a total that is not negative; otherwise the error is `invalid_order`.
      parameters:
        - $ref: "#/components/parameters/OrderID"
        - $ref: "#/components/parameters/IdempotencyKey"
        - $ref: "#/components/parameters/CorrelationID"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Step"}
            examples:
              confirm:
                value: {expectedRevision: 1}
      responses:
        "200": {$ref: "#/components/responses/OrderChanged"}
        "400": {$ref: "#/components/responses/MalformedJSON"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "413": {$ref: "#/components/responses/BodyTooLarge"}
        "415": {$ref: "#/components/responses/UnsupportedMediaType"}
        "422": {$ref: "#/components/responses/Invalid"}
        "500": {$ref: "#/components/responses/InternalError"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/orders/{id}/fulfill:
    post:
      tags: [orders]
      operationId: fulfillOrder
      summary: Fulfill a confirmed order
      description: After this every unit counts as shipped. It needs the scope `ship`.
      parameters:
        - $ref: "#/components/parameters/OrderID"
        - $ref: "#/components/parameters/IdempotencyKey"
        - $ref: "#/components/parameters/CorrelationID"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Step"}
            examples:
              fulfill:
                value: {expectedRevision: 2}
      responses:
        "200": {$ref: "#/components/responses/OrderChanged"}
        "400": {$ref: "#/components/responses/MalformedJSON"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "413": {$ref: "#/components/responses/BodyTooLarge"}
        "415": {$ref: "#/components/responses/UnsupportedMediaType"}
        "422": {$ref: "#/components/responses/Invalid"}
        "500": {$ref: "#/components/responses/InternalError"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/orders/{id}/cancel:
    post:
      tags: [orders]
      operationId: cancelOrder
      summary: Cancel a draft or a confirmed order
      description: On a partly shipped order this cancels the rest, and its shipments stay.
      parameters:
        - $ref: "#/components/parameters/OrderID"
        - $ref: "#/components/parameters/IdempotencyKey"
        - $ref: "#/components/parameters/CorrelationID"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Cancellation"}
            examples:
              cancel:
                value: {expectedRevision: 1, reason: Ordered by mistake}
      responses:
        "200": {$ref: "#/components/responses/OrderChanged"}
        "400": {$ref: "#/components/responses/MalformedJSON"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "413": {$ref: "#/components/responses/BodyTooLarge"}
        "415": {$ref: "#/components/responses/UnsupportedMediaType"}
        "422": {$ref: "#/components/responses/Invalid"}
        "500": {$ref: "#/components/responses/InternalError"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/orders/{id}/amend:
    post:
      tags: [orders]
      operationId: amendOrder
      summary: Amend the details of an order
      description: |
        Changes what does not affect the lines or amounts, in any state; `shippingAddress` only in `draft` or
        `confirmed`. Each member replaces the old one whole, but `metadata` is merged by name. A name with an empty
        value is removed, and an empty `metadata` removes nothing.
      parameters:
        - $ref: "#/components/parameters/OrderID"
        - $ref: "#/components/parameters/IdempotencyKey"
        - $ref: "#/components/parameters/CorrelationID"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Amendment"}
            examples:
              amend:
                value: {expectedRevision: 1, metadata: {payment: pay_1042}}
      responses:
        "200": {$ref: "#/components/responses/OrderChanged"}
        "400": {$ref: "#/components/responses/MalformedJSON"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "413": {$ref: "#/components/responses/BodyTooLarge"}
        "415": {$ref: "#/components/responses/UnsupportedMediaType"}
        "422": {$ref: "#/components/responses/Invalid"}
        "500": {$ref: "#/components/responses/InternalError"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/orders/{id}/ship:
    post:
      tags: [orders]
      operationId: shipOrder
      summary: Ship part of a confirmed order
      description: |
        Appends to `shipments`. The shipment that completes the order also fulfils it, in the same commit, which
        makes two revisions. Shipping more than is left is 422. It needs the scope `ship`.
      parameters:
        - $ref: "#/components/parameters/OrderID"
        - $ref: "#/components/parameters/IdempotencyKey"
        - $ref: "#/components/parameters/CorrelationID"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NewShipment"}
            examples:
              ship:
                value: {expectedRevision: 2, lines: [{line: 1, quantity: 1}], carrier: Post, trackingNumber: AB123}
      responses:
        "200": {$ref: "#/components/responses/OrderChanged"}
        "400": {$ref: "#/components/responses/MalformedJSON"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "413": {$ref: "#/components/responses/BodyTooLarge"}
        "415": {$ref: "#/components/responses/UnsupportedMediaType"}
        "422": {$ref: "#/components/responses/Invalid"}
        "500": {$ref: "#/components/responses/InternalError"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/orders/{id}/return:
    post:
      tags: [orders]
      operationId: returnOrder
      summary: Record a return or a refund
      description: |
        Appends to `returns`, on an order that has been confirmed. It changes neither the status nor a total, and
        moves no money. Returning a unit that was not shipped, or refunding more than `total` in all, is 422. It
        needs the scope `ship`.
      parameters:
        - $ref: "#/components/parameters/OrderID"
        - $ref: "#/components/parameters/IdempotencyKey"
        - $ref: "#/components/parameters/CorrelationID"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NewReturn"}
            examples:
              return:
                value: {expectedRevision: 3, refund: "2.50", reason: Late delivery}
      responses:
        "200": {$ref: "#/components/responses/OrderChanged"}
        "400": {$ref: "#/components/responses/MalformedJSON"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "413": {$ref: "#/components/responses/BodyTooLarge"}
        "415": {$ref: "#/components/responses/UnsupportedMediaType"}
        "422": {$ref: "#/components/responses/Invalid"}
        "500": {$ref: "#/components/responses/InternalError"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/orders/{id}/erase:
    post:
      tags: [orders]
      operationId: eraseOrder
      summary: Erase an order's personal data
      description: |
        Removes `customer`, both addresses but for `country`, `note`, `metadata`, `cancelReason`, each `reason` and each
        `trackingNumber` from every revision, list, search and recorded answer, for good. Lines, amounts, events and
        keys stay. A retry of an earlier request still replays, with the erased body. It needs the scope `erase`.
      parameters:
        - $ref: "#/components/parameters/OrderID"
        - $ref: "#/components/parameters/IdempotencyKey"
        - $ref: "#/components/parameters/CorrelationID"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Step"}
            examples:
              erase:
                value: {expectedRevision: 1}
      responses:
        "200": {$ref: "#/components/responses/OrderChanged"}
        "400": {$ref: "#/components/responses/MalformedJSON"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "413": {$ref: "#/components/responses/BodyTooLarge"}
        "415": {$ref: "#/components/responses/UnsupportedMediaType"}
        "422": {$ref: "#/components/responses/Invalid"}
        "500": {$ref: "#/components/responses/InternalError"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/requests/{key}:
    get:
      tags: [requests]
      operationId: getRequest
      summary: Look up what became of a key
      description: |
        A 404 proves nothing, as the request may still be on its way; only a void settles that. Only the
        replica that runs a request knows that it is `processing`.
      parameters:
        - $ref: "#/components/parameters/Key"
        - $ref: "#/components/parameters/CorrelationID"
      responses:
        "200":
          description: What is known of the key.
          headers:
            X-Correlation-ID: {$ref: "#/components/headers/CorrelationID"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/RequestAnswer"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "422": {$ref: "#/components/responses/Invalid"}
        "500": {$ref: "#/components/responses/InternalError"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/requests/{key}/void:
    post:
      tags: [requests]
      operationId: voidRequest
      summary: Give up on a request
      description: |
        Either the request had committed, and the error is `request_completed`, with its answer; or this is
        200, and no attempt with the key, running on any replica or still on its way, takes effect until the
        void expires. Voiding again is 200 again, and does not extend it. A void speaks only for attempts
        within the key retention; for older ones, look up the order's `id`.
      parameters:
        - $ref: "#/components/parameters/Key"
        - $ref: "#/components/parameters/CorrelationID"
      responses:
        "200":
          description: The key is voided.
          headers:
            X-Correlation-ID: {$ref: "#/components/headers/CorrelationID"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/RequestAnswer"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "409": {$ref: "#/components/responses/Conflict"}
        "422": {$ref: "#/components/responses/Invalid"}
        "500": {$ref: "#/components/responses/InternalError"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/events:
    get:
      tags: [events]
      operationId: listEvents
      summary: Follow the event feed
      description: |
        Oldest first. A reader that keeps following `nextCursor` sees every event of its owner exactly once,
        each order's in revision order. If the store no longer holds a cursor's event, as after a restore,
        the answer is 410, never a silent gap. `cursor=latest` starts after the newest event.
      parameters:
        - name: orderId
          in: query
          description: Only this order's events.
          schema: {$ref: "#/components/schemas/OrderID"}
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Expand"
        - name: wait
          in: query
          description: If there is no event yet, wait up to so many seconds for one. The page is empty when the time is up or the server stops.
          schema: {type: integer, minimum: 0, maximum: 25, default: 0}
        - $ref: "#/components/parameters/CorrelationID"
      responses:
        "200":
          description: A page of events.
          headers:
            X-Correlation-ID: {$ref: "#/components/headers/CorrelationID"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/EventPage"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "410": {$ref: "#/components/responses/CursorExpired"}
        "422": {$ref: "#/components/responses/Invalid"}
        "500": {$ref: "#/components/responses/InternalError"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/me:
    get:
      tags: [tokens]
      operationId: getCaller
      summary: Ask who the token speaks for
      description: On a server without tokens, the owner is `default` and has every scope.
      parameters:
        - $ref: "#/components/parameters/CorrelationID"
      responses:
        "200":
          description: The caller.
          headers:
            X-Correlation-ID: {$ref: "#/components/headers/CorrelationID"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Caller"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "422": {$ref: "#/components/responses/Invalid"}
        "500": {$ref: "#/components/responses/InternalError"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /healthz:
    get:
      tags: [operations]
      operationId: getHealth
      summary: Check that the process lives
      security: []
      responses:
        "200":
          description: It lives.
          headers:
            X-Correlation-ID: {$ref: "#/components/headers/CorrelationID"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Health"}
        "403": {$ref: "#/components/responses/Forbidden"}

  /readyz:
    get:
      tags: [operations]
      operationId: getReadiness
      summary: Check that the store can commit
      security: []
      responses:
        "200":
          description: It is ready.
          headers:
            X-Correlation-ID: {$ref: "#/components/headers/CorrelationID"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Health"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /metrics:
    get:
      tags: [operations]
      operationId: getMetrics
      summary: Read the metrics
      responses:
        "200":
          description: Prometheus's text format.
          content:
            text/plain:
              schema: {type: string}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}

  /openapi.yaml:
    get:
      tags: [operations]
      operationId: getContract
      summary: Read this document
      security: []
      responses:
        "200":
          description: This document.
          content:
            application/yaml: {}
        "403": {$ref: "#/components/responses/Forbidden"}

components:
  securitySchemes:
    bearer:
      type: http
      scheme: bearer
      description: |
        Needed if the server runs with `-tokens`. A token names an owner, and reaches nothing of any other. Every token
        can `read`. The scope `write` allows create, edit, confirm, cancel and amend; `ship` allows ship, fulfill and
        return; `erase` allows erase. Any of these three allows a void.

  parameters:
    OrderID:
      name: id
      in: path
      required: true
      description: An order's ID, percent-encoded.
      schema: {$ref: "#/components/schemas/OrderID"}
      example: ORDER-1
    Key:
      name: key
      in: path
      required: true
      description: An idempotency key, percent-encoded.
      schema: {type: string, minLength: 1, maxLength: 255}
      example: shop:create:SHOP-1043
    IdempotencyKey:
      name: Idempotency-Key
      in: header
      description: |
        Required, unless the body has `requestId`. 1 to 255 printable ASCII characters, bare or as an RFC 9651
        string; never blank, `.` or `..`. Letter case matters. An owner has one key space for all routes, so
        use a UUID or a prefix. The key is bound to the method, the path and the body's JSON value. A key that a
        client or a proxy has repeated, as in `k, k`, is the key `k`.
      schema: {type: string, minLength: 1}
    CorrelationID:
      name: X-Correlation-ID
      in: header
      description: For tracing. Kept if it is 1 to 128 visible ASCII characters; otherwise the trace ID of `traceparent` is used, or a new UUID.
      schema: {type: string}
    Limit:
      name: limit
      in: query
      schema: {type: integer, minimum: 1, maximum: 500, default: 50}
    Cursor:
      name: cursor
      in: query
      description: The `nextCursor` of the page before, unchanged.
      schema: {type: string}
    Expand:
      name: expand
      in: query
      description: With `order`, each row also has the whole order. The page may then hold fewer rows than `limit`, to stay near 4 MiB.
      schema: {type: string, pattern: "^(order)?$"}
    Words:
      name: q
      in: query
      description: |
        Orders that hold every word of this in their `id`, `customer`, addresses, SKUs, `metadata` values or tracking
        numbers. A word is a run of letters and digits. Only whole words match, letter case and accents do not
        matter, and there are no operators.
      schema: {type: string, maxLength: 200}
    Email:
      name: email
      in: query
      description: Orders whose `customer.email` is this, whole, in any letter case.
      schema: {type: string, maxLength: 255}
    From:
      name: from
      in: query
      description: Orders from this UTC day or RFC 3339 time on. An order's date is its `placedAt`, or else its `createdAt`.
      schema: {type: string}
    To:
      name: to
      in: query
      description: Orders up to the end of this UTC day, or before this RFC 3339 time.
      schema: {type: string}

  headers:
    CorrelationID:
      description: This attempt's correlation ID.
      required: true
      schema: {type: string}
    Location:
      description: The new order's path.
      required: true
      schema: {type: string}
    IdempotencyExpires:
      description: Until when the key is honoured, as an HTTP date.
      required: true
      schema: {type: string}
    IdempotentReplayed:
      description: "`true` on a replay, and absent on a first answer."
      schema: {type: string}
    OriginalCorrelationID:
      description: On a replay, the correlation ID of the attempt that took effect.
      schema: {type: string}
    RetryAfter:
      description: Seconds to wait, if the error is retryable.
      schema: {type: integer}

  responses:
    OrderCreated:
      description: The order is stored. A replay has the original bytes, even if the order has changed since, unless it has been erased.
      headers:
        Location: {$ref: "#/components/headers/Location"}
        Idempotency-Expires: {$ref: "#/components/headers/IdempotencyExpires"}
        Idempotent-Replayed: {$ref: "#/components/headers/IdempotentReplayed"}
        X-Original-Correlation-ID: {$ref: "#/components/headers/OriginalCorrelationID"}
        X-Correlation-ID: {$ref: "#/components/headers/CorrelationID"}
      content:
        application/json:
          schema: {$ref: "#/components/schemas/OrderAnswer"}
    OrderChanged:
      description: The change is stored. A replay has the original bytes, even if the order has changed since, unless it has been erased.
      headers:
        Idempotency-Expires: {$ref: "#/components/headers/IdempotencyExpires"}
        Idempotent-Replayed: {$ref: "#/components/headers/IdempotentReplayed"}
        X-Original-Correlation-ID: {$ref: "#/components/headers/OriginalCorrelationID"}
        X-Correlation-ID: {$ref: "#/components/headers/CorrelationID"}
      content:
        application/json:
          schema: {$ref: "#/components/schemas/OrderAnswer"}
    MalformedJSON:
      description: "`malformed_json`: empty, not JSON, not UTF-8, a repeated member, or too deep. `detail` says where. It is retryable if the body was cut short or came too slowly."
      headers:
        X-Correlation-ID: {$ref: "#/components/headers/CorrelationID"}
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    Unauthorized:
      description: "`unauthorized`: no valid token."
      headers:
        X-Correlation-ID: {$ref: "#/components/headers/CorrelationID"}
        WWW-Authenticate: {required: true, schema: {type: string}}
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    Forbidden:
      description: "`forbidden`: the token lacks the scope that `detail` names; or, without tokens, a foreign `Host` or a write from another origin's page."
      headers:
        X-Correlation-ID: {$ref: "#/components/headers/CorrelationID"}
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    NotFound:
      description: "`order_not_found`, `revision_not_found` or `request_not_found`."
      headers:
        X-Correlation-ID: {$ref: "#/components/headers/CorrelationID"}
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    Conflict:
      description: |
        - `request_key_reused`: the key belongs to the request in `original`.
        - `request_voided`: the key was voided.
        - `request_in_progress`: the same request is still running. This one is retryable.
        - `request_completed`: too late to void; see `request`.
        - `order_exists`: the `id` is taken; see `order`.
        - `order_changed`: the revision is not the expected one, or the state does not allow the step; see `cause` and `order`.
      headers:
        X-Correlation-ID: {$ref: "#/components/headers/CorrelationID"}
        Retry-After: {$ref: "#/components/headers/RetryAfter"}
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
          example:
            type: urn:onceward:error:request_key_reused
            title: Key reused
            status: 409
            detail: This key belongs to a different request. Retry that one unchanged, or use a new key for a new intention.
            error: request_key_reused
            retryable: false
            correlationId: checkout-19
            original: {method: POST, path: /api/orders, correlationId: checkout-18}
    CursorExpired:
      description: "`cursor_expired`: the store does not hold the cursor's event."
      headers:
        X-Correlation-ID: {$ref: "#/components/headers/CorrelationID"}
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    BodyTooLarge:
      description: "`body_too_large`: more than 2 MiB."
      headers:
        X-Correlation-ID: {$ref: "#/components/headers/CorrelationID"}
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    UnsupportedMediaType:
      description: "`unsupported_media_type`: not `application/json`."
      headers:
        X-Correlation-ID: {$ref: "#/components/headers/CorrelationID"}
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    Invalid:
      description: "`invalid_request`, or `invalid_order` if the order is not fit to be confirmed. `errors` names up to 50 wrong values."
      headers:
        X-Correlation-ID: {$ref: "#/components/headers/CorrelationID"}
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
          example:
            type: urn:onceward:error:invalid_request
            title: Invalid request
            status: 422
            detail: "/items/0/quantity: Must be a whole number from 1 to 1000000."
            error: invalid_request
            retryable: false
            correlationId: checkout-20
            errors: [{pointer: /items/0/quantity, detail: Must be a whole number from 1 to 1000000.}]
    InternalError:
      description: "`internal_error`: a bug. Nothing was changed, and it is retryable."
      headers:
        X-Correlation-ID: {$ref: "#/components/headers/CorrelationID"}
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    Unavailable:
      description: "`unavailable`: overload, or the store is down or slow. A write's outcome is unknown: retry it with the same key, or void the key."
      headers:
        X-Correlation-ID: {$ref: "#/components/headers/CorrelationID"}
        Retry-After: {$ref: "#/components/headers/RetryAfter"}
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}

  schemas:
    # What callers send. x-omitempty keeps a generated client from sending an
    # unset member as null, which would clear it.

    NewOrder:
      type: object
      description: '`null`, `""`, `{}` and `[]` mean absent.'
      required: [currency]
      additionalProperties: false
      properties:
        requestId: {$ref: "#/components/schemas/RequestID"}
        id:
          type: [string, "null"]
          x-omitempty: true
          description: Your own order number, unique for an owner for good. See `OrderID` for its form. A UUIDv7 if absent.
          maxLength: 100
        status:
          type: [string, "null"]
          x-omitempty: true
          description: "`draft`, the default, or `confirmed`."
          pattern: "^(draft|confirmed)?$"
        currency: {$ref: "#/components/schemas/Currency"}
        customer: {$ref: "#/components/schemas/CustomerInput"}
        shippingAddress: {$ref: "#/components/schemas/AddressInput"}
        items: {$ref: "#/components/schemas/ItemsInput"}
        shipping: {$ref: "#/components/schemas/AmountInput"}
        tax: {$ref: "#/components/schemas/AmountInput"}
        discount: {$ref: "#/components/schemas/AmountInput"}
        total: {$ref: "#/components/schemas/TotalCheck"}
        note: {$ref: "#/components/schemas/LongTextInput"}
        metadata: {$ref: "#/components/schemas/MetadataInput"}
        billingAddress: {$ref: "#/components/schemas/AddressInput"}
        subtotal: {$ref: "#/components/schemas/TotalCheck"}
        includedTax: {$ref: "#/components/schemas/AmountInput"}
        placedAt: {$ref: "#/components/schemas/TimeInput"}
    OrderEdit:
      type: object
      description: "`expectedRevision`, and at least one member of the order."
      required: [expectedRevision]
      minProperties: 2
      additionalProperties: false
      properties:
        requestId: {$ref: "#/components/schemas/RequestID"}
        expectedRevision: {$ref: "#/components/schemas/Revision"}
        currency: {$ref: "#/components/schemas/Currency"}
        customer: {$ref: "#/components/schemas/CustomerInput"}
        shippingAddress: {$ref: "#/components/schemas/AddressInput"}
        items: {$ref: "#/components/schemas/ItemsInput"}
        shipping: {$ref: "#/components/schemas/AmountInput"}
        tax: {$ref: "#/components/schemas/AmountInput"}
        discount: {$ref: "#/components/schemas/AmountInput"}
        total: {$ref: "#/components/schemas/TotalCheck"}
        note: {$ref: "#/components/schemas/LongTextInput"}
        metadata: {$ref: "#/components/schemas/MetadataInput"}
        billingAddress: {$ref: "#/components/schemas/AddressInput"}
        subtotal: {$ref: "#/components/schemas/TotalCheck"}
        includedTax: {$ref: "#/components/schemas/AmountInput"}
        placedAt: {$ref: "#/components/schemas/TimeInput"}
        id: {$ref: "#/components/schemas/Unchanged"}
        status: {$ref: "#/components/schemas/Unchanged"}
        revision: {$ref: "#/components/schemas/Revision"}
        createdAt: {$ref: "#/components/schemas/Unchanged"}
        updatedAt: {$ref: "#/components/schemas/Unchanged"}
        erasedAt: {$ref: "#/components/schemas/Unchanged"}
    Step:
      type: object
      required: [expectedRevision]
      additionalProperties: false
      properties:
        requestId: {$ref: "#/components/schemas/RequestID"}
        expectedRevision: {$ref: "#/components/schemas/Revision"}
    Cancellation:
      type: object
      required: [expectedRevision]
      additionalProperties: false
      properties:
        requestId: {$ref: "#/components/schemas/RequestID"}
        expectedRevision: {$ref: "#/components/schemas/Revision"}
        reason: {$ref: "#/components/schemas/LongTextInput"}
    Amendment:
      type: object
      description: "`expectedRevision`, and at least one member of the order."
      required: [expectedRevision]
      minProperties: 2
      additionalProperties: false
      properties:
        requestId: {$ref: "#/components/schemas/RequestID"}
        expectedRevision: {$ref: "#/components/schemas/Revision"}
        note: {$ref: "#/components/schemas/LongTextInput"}
        metadata:
          type: [object, "null"]
          x-omitempty: true
          description: Merged by name. A name with an empty value is removed. The order may end with at most 50 names.
          maxProperties: 100
          additionalProperties: {type: string, maxLength: 500}
        customer: {$ref: "#/components/schemas/CustomerInput"}
        billingAddress: {$ref: "#/components/schemas/AddressInput"}
        shippingAddress: {$ref: "#/components/schemas/AddressInput"}
    NewShipment:
      type: object
      description: An order holds at most 100 shipments and 100 returns, with 20,000 lines among them all.
      required: [expectedRevision, lines]
      additionalProperties: false
      properties:
        requestId: {$ref: "#/components/schemas/RequestID"}
        expectedRevision: {$ref: "#/components/schemas/Revision"}
        lines:
          type: array
          description: Each of the order's lines at most once.
          minItems: 1
          maxItems: 5000
          items: {$ref: "#/components/schemas/Line"}
        carrier: {$ref: "#/components/schemas/TextInput"}
        trackingNumber: {$ref: "#/components/schemas/TextInput"}
    NewReturn:
      type: object
      description: It needs `lines`, a `refund` above zero, or both.
      required: [expectedRevision]
      additionalProperties: false
      properties:
        requestId: {$ref: "#/components/schemas/RequestID"}
        expectedRevision: {$ref: "#/components/schemas/Revision"}
        lines:
          type: [array, "null"]
          x-omitempty: true
          description: Each of the order's lines at most once.
          maxItems: 5000
          items: {$ref: "#/components/schemas/Line"}
        refund: {$ref: "#/components/schemas/AmountInput"}
        reason: {$ref: "#/components/schemas/LongTextInput"}
    Unchanged:
      type: [string, "null"]
      x-omitempty: true
      description: Set by the server. It may be sent back as it was read.
    TimeInput:
      type: [string, "null"]
      x-omitempty: true
      description: An RFC 3339 time with its offset, or a date, which means midnight UTC.
    RequestID:
      type: string
      description: The idempotency key, for callers that cannot set a header. No control characters. If the header is sent too, they must be equal.
      minLength: 1
      maxLength: 100
    CustomerInput:
      type: [object, "null"]
      x-omitempty: true
      additionalProperties: false
      properties:
        id: {$ref: "#/components/schemas/TextInput"}
        name: {$ref: "#/components/schemas/TextInput"}
        email: {$ref: "#/components/schemas/TextInput"}
        company: {$ref: "#/components/schemas/TextInput"}
        phone: {$ref: "#/components/schemas/TextInput"}
    AddressInput:
      type: [object, "null"]
      x-omitempty: true
      additionalProperties: false
      properties:
        name: {$ref: "#/components/schemas/TextInput"}
        line1: {$ref: "#/components/schemas/TextInput"}
        line2: {$ref: "#/components/schemas/TextInput"}
        city: {$ref: "#/components/schemas/TextInput"}
        region: {$ref: "#/components/schemas/TextInput"}
        postalCode: {$ref: "#/components/schemas/TextInput"}
        country: {$ref: "#/components/schemas/TextInput"}
        company: {$ref: "#/components/schemas/TextInput"}
        phone: {$ref: "#/components/schemas/TextInput"}
    ItemsInput:
      type: [array, "null"]
      x-omitempty: true
      maxItems: 5000
      items: {$ref: "#/components/schemas/ItemInput"}
    ItemInput:
      type: object
      description: |
        It needs a `sku`, a `name` or both. The same `sku` may stand on several lines. `tax` and `discount` are the
        line's shares of the order's, which default to their sums. Its `discount` is at most its `total`.
      required: [quantity, unitPrice]
      additionalProperties: false
      properties:
        sku: {type: string, maxLength: 255, x-go-type-skip-optional-pointer: true, x-omitempty: false}
        name: {$ref: "#/components/schemas/TextInput"}
        quantity: {type: integer, minimum: 1, maximum: 1000000}
        unitPrice:
          type: string
          description: An exact decimal below 10^12, with up to 6 decimals. A JSON number is accepted too.
          pattern: '^([0-9]+\.?[0-9]*|\.[0-9]+)$'
        total: {$ref: "#/components/schemas/TotalCheck"}
        tax: {$ref: "#/components/schemas/AmountInput"}
        discount: {$ref: "#/components/schemas/AmountInput"}
    AmountInput:
      type: [string, "null"]
      x-omitempty: true
      description: An exact decimal in the currency's main unit, below 10^12 and no finer than the currency. A JSON number within a billionth of one is accepted too.
      pattern: '^[0-9]*\.?[0-9]*$'
    TotalCheck:
      type: [string, "null"]
      x-omitempty: true
      description: The total as you have it. If it is not the computed one, the answer is 422 and gives both. A JSON number is accepted too.
      pattern: '^-?[0-9]*\.?[0-9]*$'
    TextInput:
      type: [string, "null"]
      x-omitempty: true
      description: Stored as sent. No control characters but tab, CR and LF.
      maxLength: 255
    LongTextInput:
      type: [string, "null"]
      x-omitempty: true
      description: Stored as sent. No control characters but tab, CR and LF.
      maxLength: 5000
    MetadataInput:
      type: [object, "null"]
      x-omitempty: true
      description: Names of up to 255 characters. One whose value is empty is left out. A number, `true` or `false` is stored as its JSON text.
      maxProperties: 50
      additionalProperties: {type: string, maxLength: 500}

    # Both ways.

    OrderID:
      type: string
      description: Any characters but control characters, with no white space at either end, and not `.` or `..`.
      minLength: 1
      maxLength: 100
    Line:
      type: object
      description: Some units of one of the order's lines, which are counted from 1.
      required: [line, quantity]
      properties:
        line: {type: integer, minimum: 1, maximum: 5000}
        quantity: {type: integer, minimum: 1, maximum: 1000000}
    Revision:
      type: integer
      format: int64
      description: 1 at creation, and one more for each change. Send back the one that you were given; never compute one.
      minimum: 1
      maximum: 9007199254740991
    Currency:
      type: string
      description: An ISO 4217 code. Any letter case in, upper case out.
      pattern: "^[A-Za-z]{3}$"

    # What the server sends. These are open, and so are the x-extensible-enum lists.

    OrderAnswer:
      type: object
      required: [order]
      properties:
        order: {$ref: "#/components/schemas/Order"}
    Order:
      type: object
      description: |
        `total` is `subtotal` + `shipping` + `tax` - `discount`. `includedTax` is tax that the prices already
        contain, and is never added. Totals are below 10^15. Absent members are left out. A stored order is never recomputed.
      required: [id, status, revision, currency, items, subtotal, total, createdAt, updatedAt]
      properties:
        id: {$ref: "#/components/schemas/OrderID"}
        status: {$ref: "#/components/schemas/Status"}
        revision: {$ref: "#/components/schemas/Revision"}
        currency: {$ref: "#/components/schemas/Currency"}
        customer: {$ref: "#/components/schemas/Customer"}
        shippingAddress: {$ref: "#/components/schemas/Address"}
        items:
          type: array
          items: {$ref: "#/components/schemas/Item"}
        subtotal: {$ref: "#/components/schemas/Amount"}
        shipping: {$ref: "#/components/schemas/Amount"}
        tax: {$ref: "#/components/schemas/Amount"}
        discount: {$ref: "#/components/schemas/Amount"}
        total: {$ref: "#/components/schemas/Amount"}
        note: {type: string}
        metadata:
          type: object
          additionalProperties: {type: string}
        cancelReason: {type: string}
        billingAddress: {$ref: "#/components/schemas/Address"}
        includedTax: {$ref: "#/components/schemas/Amount"}
        placedAt: {type: string, format: date-time, description: When the customer ordered.}
        shipments:
          type: array
          items: {$ref: "#/components/schemas/Shipment"}
        returns:
          type: array
          items: {$ref: "#/components/schemas/Return"}
        erasedAt: {type: string, format: date-time, description: When the personal data was last erased.}
        createdAt: {type: string, format: date-time}
        updatedAt: {type: string, format: date-time}
      examples:
        - id: SHOP-1041
          status: draft
          revision: 1
          currency: GBP
          items: [{sku: MUG-01, quantity: 2, unitPrice: "6.50", total: "13.00"}]
          subtotal: "13.00"
          total: "13.00"
          createdAt: "2026-03-02T09:30:00.000000Z"
          updatedAt: "2026-03-02T09:30:00.000000Z"
    Status:
      type: string
      description: "`draft` to `confirmed` to `fulfilled`; `draft` or `confirmed` to `cancelled`."
      x-extensible-enum: [draft, confirmed, fulfilled, cancelled]
    Amount:
      type: string
      description: An exact decimal with the currency's digits; a unit price keeps more if it needs them. Only a draft's or a cancelled order's total can be negative.
      pattern: '^-?[0-9]+(\.[0-9]+)?$'
      examples: ["13.00"]
    Customer:
      type: object
      properties:
        id: {type: string}
        name: {type: string}
        email: {type: string}
        company: {type: string}
        phone: {type: string}
    Address:
      type: object
      properties:
        name: {type: string}
        line1: {type: string}
        line2: {type: string}
        city: {type: string}
        region: {type: string}
        postalCode: {type: string}
        country: {type: string}
        company: {type: string}
        phone: {type: string}
    Item:
      type: object
      description: "`total` is `quantity` times `unitPrice`, rounded half up to the currency's digits."
      required: [sku, quantity, unitPrice, total]
      properties:
        sku: {type: string, description: Empty on a line without a product code.}
        name: {type: string}
        quantity: {type: integer}
        unitPrice: {$ref: "#/components/schemas/Amount"}
        total: {$ref: "#/components/schemas/Amount"}
        tax: {$ref: "#/components/schemas/Amount"}
        discount: {$ref: "#/components/schemas/Amount"}
    Shipment:
      type: object
      required: [number, lines, at]
      properties:
        number: {type: integer, description: Counted from 1.}
        lines:
          type: array
          items: {$ref: "#/components/schemas/Line"}
        carrier: {type: string}
        trackingNumber: {type: string}
        at: {type: string, format: date-time}
    Return:
      type: object
      required: [number, at]
      properties:
        number: {type: integer, description: Counted from 1.}
        lines:
          type: array
          items: {$ref: "#/components/schemas/Line"}
        refund: {$ref: "#/components/schemas/Amount"}
        reason: {type: string}
        at: {type: string, format: date-time}
    OrderPage:
      type: object
      required: [orders]
      properties:
        orders:
          type: array
          items: {$ref: "#/components/schemas/OrderSummary"}
        nextCursor: {type: string, description: Left out on the last page.}
    OrderSummary:
      type: object
      required: [id, status, revision, currency, total, itemCount, createdAt, updatedAt]
      properties:
        id: {$ref: "#/components/schemas/OrderID"}
        status: {$ref: "#/components/schemas/Status"}
        revision: {$ref: "#/components/schemas/Revision"}
        currency: {$ref: "#/components/schemas/Currency"}
        customer: {$ref: "#/components/schemas/Customer"}
        total: {$ref: "#/components/schemas/Amount"}
        itemCount: {type: integer, description: The number of lines.}
        placedAt: {type: string, format: date-time}
        order: {$ref: "#/components/schemas/Order"}
        createdAt: {type: string, format: date-time}
        updatedAt: {type: string, format: date-time}
    RequestAnswer:
      type: object
      required: [request]
      properties:
        request: {$ref: "#/components/schemas/KeyedRequest"}
    KeyedRequest:
      type: object
      description: A recorded one has `correlationId`, `createdAt` and `expiresAt`; a completed one also `method`, `path` and `response`.
      required: [key, state]
      properties:
        key: {type: string}
        state:
          type: string
          description: "`processing`, `completed` or `voided`."
          x-extensible-enum: [processing, completed, voided]
        correlationId: {type: string}
        createdAt: {type: string, format: date-time}
        expiresAt: {type: string, format: date-time}
        method: {type: string}
        path: {type: string}
        response: {$ref: "#/components/schemas/RecordedAnswer"}
    RecordedAnswer:
      type: object
      required: [status, body]
      properties:
        status: {type: integer}
        body: {$ref: "#/components/schemas/OrderAnswer"}
    EventPage:
      type: object
      required: [events, nextCursor]
      properties:
        events:
          type: array
          items: {$ref: "#/components/schemas/Event"}
        nextCursor:
          type: string
          description: Always present. An empty page returns the cursor sent, or a start cursor that never expires.
    Event:
      type: object
      description: |
        One change, stored in the same commit. Tell events apart by `id`. The demo order's has no key or correlation
        ID. With `expand=order` it has `order` as the event left it, unless those contents are not kept.
      required: [id, type, orderId, revision, status, at]
      properties:
        id: {type: string, format: uuid}
        type:
          type: string
          description: "`order.` and one of `created`, `updated`, `confirmed`, `fulfilled`, `cancelled`, `amended`, `shipped`, `returned` and `erased`."
          x-extensible-enum:
            [order.created, order.updated, order.confirmed, order.fulfilled, order.cancelled, order.amended, order.shipped, order.returned, order.erased]
        orderId: {$ref: "#/components/schemas/OrderID"}
        revision: {$ref: "#/components/schemas/Revision"}
        status: {$ref: "#/components/schemas/Status"}
        at: {type: string, format: date-time}
        idempotencyKey: {type: string}
        correlationId: {type: string}
        actor: {type: string, description: "The name of the token that caused it, if that has one."}
        order: {$ref: "#/components/schemas/Order"}
    Caller:
      type: object
      required: [owner, name, scopes]
      properties:
        owner: {type: string}
        name: {type: string, description: "The token's name, which is empty if it has none."}
        scopes:
          type: array
          items:
            type: string
            description: "`read`, `write`, `ship` or `erase`."
    Health:
      type: object
      required: [status]
      properties:
        status: {type: string}
    Problem:
      type: object
      description: An error, as in RFC 9457. A path that is not listed here is 404 `not_found`, and a method 405 `method_not_allowed`, with `Allow`.
      required: [type, title, status, detail, error, retryable, correlationId]
      properties:
        type: {type: string, format: uri}
        title: {type: string}
        status: {type: integer}
        detail: {type: string}
        error:
          type: string
          description: The code to branch on.
          x-extensible-enum:
            - unavailable
            - unauthorized
            - forbidden
            - not_found
            - method_not_allowed
            - unsupported_media_type
            - body_too_large
            - malformed_json
            - invalid_request
            - request_key_reused
            - request_voided
            - request_in_progress
            - request_completed
            - order_not_found
            - revision_not_found
            - request_not_found
            - cursor_expired
            - order_exists
            - order_changed
            - invalid_order
            - internal_error
        retryable:
          type: boolean
          description: Whether the same request, unchanged, may succeed later.
        correlationId: {type: string}
        errors:
          type: array
          maxItems: 50
          items: {$ref: "#/components/schemas/Fault"}
        cause:
          type: string
          description: In `order_changed`, `revision` if the revision is stale, or `status` if the step is not allowed and a new key will not help.
          x-extensible-enum: [revision, status]
        original: {$ref: "#/components/schemas/OriginalRequest"}
        request: {$ref: "#/components/schemas/KeyedRequest"}
        order: {$ref: "#/components/schemas/Order"}
    Fault:
      type: object
      description: One wrong value, with one of `pointer`, `header` and `parameter`.
      required: [detail]
      properties:
        detail: {type: string}
        pointer: {type: string, description: A JSON Pointer into the body or the order.}
        header: {type: string}
        parameter: {type: string}
    OriginalRequest:
      type: object
      required: [method, path, correlationId]
      properties:
        method: {type: string}
        path: {type: string}
        correlationId: {type: string}
