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

    A **decision**, such as confirm, needs the revision. A **fact**, such as a payment, has happened elsewhere: send
    its `reference` instead, and the order records it once, under whatever key. `reference_exists` then means "done".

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
  - name: ledger
    description: What orders have earned and been paid, by date, country and tax rate.
  - name: requests
    description: Settle a doubt about a key.
  - name: events
  - name: agents
    description: Tools for programs that a language model drives.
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
        at revision 2. An `id` of your own stops a duplicate even under another key. Only a preview answers 200.
      parameters:
        - $ref: "#/components/parameters/Preview"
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
        "200": {$ref: "#/components/responses/OrderChanged"}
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
        Without `sort`, newest first: by the order's date if `from`, `to` or `balance` is given, and otherwise by order of commit. Filters
        combine, and an order is found as soon as its write is answered. Paging never repeats an order, nor skips
        one that existed when it began and still matches, unless its date is edited meanwhile in a list by date.
        An empty parameter is the same as none, but an empty `email` or `customerId` is 422.
      parameters:
        - name: status
          in: query
          schema: {type: string, enum: [draft, confirmed, fulfilled, cancelled]}
        - $ref: "#/components/parameters/CustomerID"
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Words"
        - $ref: "#/components/parameters/Email"
        - $ref: "#/components/parameters/Former"
        - $ref: "#/components/parameters/Balance"
        - $ref: "#/components/parameters/Sort"
        - $ref: "#/components/parameters/From"
        - $ref: "#/components/parameters/To"
        - $ref: "#/components/parameters/Zone"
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
      summary: Export orders as CSV
      description: |
        Streams every order that the list with these filters holds, in the list's order. Like paging, it is not a
        snapshot. The file is RFC 4180 in UTF-8 with a byte-order mark. Text cells are quoted, and have a `'` before a
        formula sign at their start or after `;` or a tab. If the export fails half-way, the connection is cut.
      parameters:
        - $ref: "#/components/parameters/Rows"
        - name: status
          in: query
          schema: {$ref: "#/components/schemas/Status"}
        - $ref: "#/components/parameters/CustomerID"
        - $ref: "#/components/parameters/Words"
        - $ref: "#/components/parameters/Email"
        - $ref: "#/components/parameters/Former"
        - $ref: "#/components/parameters/Balance"
        - $ref: "#/components/parameters/Sort"
        - $ref: "#/components/parameters/From"
        - $ref: "#/components/parameters/To"
        - $ref: "#/components/parameters/Zone"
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

  /api/orders.xlsx:
    get:
      tags: [orders]
      operationId: exportOrdersAsXLSX
      summary: Export orders as a workbook
      description: |
        The same rows as the CSV, with text as text, amounts as numbers and times as dates. Past 200,000 rows the
        answer is 422. If the export fails half-way, the connection is cut.
      parameters:
        - $ref: "#/components/parameters/Rows"
        - name: status
          in: query
          schema: {$ref: "#/components/schemas/Status"}
        - $ref: "#/components/parameters/CustomerID"
        - $ref: "#/components/parameters/Words"
        - $ref: "#/components/parameters/Email"
        - $ref: "#/components/parameters/Former"
        - $ref: "#/components/parameters/Balance"
        - $ref: "#/components/parameters/Sort"
        - $ref: "#/components/parameters/From"
        - $ref: "#/components/parameters/To"
        - $ref: "#/components/parameters/Zone"
        - $ref: "#/components/parameters/CorrelationID"
      responses:
        "200":
          description: A header row, and a row for each order or line.
          headers:
            X-Correlation-ID: {$ref: "#/components/headers/CorrelationID"}
          content:
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet: {}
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

        An order that was read can be sent back: the members that the server sets are ignored if they are empty or
        unchanged, and refused if not. An edit that sends `items` but not `tax` keeps the part of the tax that belonged
        to no line, and likewise for `includedTax` and `discount`. A draft that has had a payment keeps its currency.
      parameters:
        - $ref: "#/components/parameters/OrderID"
        - $ref: "#/components/parameters/Preview"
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
        Every revision is kept for good. The error is `revision_not_found` if the order has no such revision, as when
        it skipped the number after a restore, or if its contents were gone before the store was upgraded from format 1.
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
      description: It needs at least one item, a total that is not negative and covers `includedTax`, and no more tax than its rates allow after a discount; otherwise the error is `invalid_order`.
      parameters:
        - $ref: "#/components/parameters/OrderID"
        - $ref: "#/components/parameters/Preview"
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
        - $ref: "#/components/parameters/Preview"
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
        - $ref: "#/components/parameters/Preview"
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
        value is removed, and an empty `metadata` removes nothing. Only adjust can change the country of taxed sales.
      parameters:
        - $ref: "#/components/parameters/OrderID"
        - $ref: "#/components/parameters/Preview"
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
        A fact. It appends to `shipments`. The shipment that completes the order also fulfils it, in the same commit, which
        makes two revisions. Shipping more than is left is 422. With a `reference` it is also recorded on a fulfilled order, and on
        a cancelled one that was once confirmed, whose status stays. It needs the scope `ship`.
      parameters:
        - $ref: "#/components/parameters/OrderID"
        - $ref: "#/components/parameters/Preview"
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
        A fact. It appends to `returns`, on an order that has been confirmed. A `refund` lowers the sales, and
        moves no money: repay records that. Returning a unit that was not shipped, or refunding more than `total` in all, is 422. It
        needs the scope `ship` and, with a refund, `write` or `pay` too.
      parameters:
        - $ref: "#/components/parameters/OrderID"
        - $ref: "#/components/parameters/Preview"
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

  /api/orders/{id}/pay:
    post:
      tags: [orders]
      operationId: payOrder
      summary: Record a payment
      description: |
        A fact: money came in. It is allowed in any status, is not limited by the total, and appends to `payments`.
        It needs the scope `pay`.
      parameters:
        - $ref: "#/components/parameters/OrderID"
        - $ref: "#/components/parameters/Preview"
        - $ref: "#/components/parameters/IdempotencyKey"
        - $ref: "#/components/parameters/CorrelationID"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NewPayment"}
            examples:
              pay:
                value: {amount: "13.00", method: card, reference: pi_1042}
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

  /api/orders/{id}/repay:
    post:
      tags: [orders]
      operationId: repayOrder
      summary: Record money that went back
      description: |
        A fact, such as a refund or a chargeback. It appends to `payments`, with a negative `amount`. It lowers no
        sales: a return or an adjustment does that. It needs the scope `pay`.
      parameters:
        - $ref: "#/components/parameters/OrderID"
        - $ref: "#/components/parameters/Preview"
        - $ref: "#/components/parameters/IdempotencyKey"
        - $ref: "#/components/parameters/CorrelationID"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NewPayment"}
            examples:
              repay:
                value: {amount: "6.50", reference: re_1042, at: "2026-03-09T14:00:00+01:00"}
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

  /api/orders/{id}/adjust:
    post:
      tags: [orders]
      operationId: adjustOrder
      summary: Change what was agreed
      description: |
        Changes the lines, amounts, rates and addresses of a confirmed or fulfilled order. If that leaves nothing to ship, it also
        fulfils the order; if it leaves something, it reopens a fulfilled one. Either makes a second revision.
      parameters:
        - $ref: "#/components/parameters/OrderID"
        - $ref: "#/components/parameters/Preview"
        - $ref: "#/components/parameters/IdempotencyKey"
        - $ref: "#/components/parameters/CorrelationID"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Adjustment"}
            examples:
              adjust:
                value: {expectedRevision: 2, lines: [{line: 1, quantity: 1}], add: [{sku: CUP-02, quantity: 1, unitPrice: "4.00"}], total: "10.50"}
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

  /api/orders/{id}/reopen:
    post:
      tags: [orders]
      operationId: reopenOrder
      summary: Undo a cancel or a fulfill
      description: |
        A cancelled order returns to the status that it had. A fulfilled one is confirmed again, if its shipments
        leave something to ship.
      parameters:
        - $ref: "#/components/parameters/OrderID"
        - $ref: "#/components/parameters/Preview"
        - $ref: "#/components/parameters/IdempotencyKey"
        - $ref: "#/components/parameters/CorrelationID"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Step"}
            examples:
              reopen:
                value: {expectedRevision: 3}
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

  /api/orders/{id}/shipments/{n}/amend:
    post:
      tags: [orders]
      operationId: amendShipment
      summary: Correct a shipment's carrier or tracking number
      description: |
        An empty value removes the member. It needs the scope `ship`.
      parameters:
        - $ref: "#/components/parameters/OrderID"
        - $ref: "#/components/parameters/Movement"
        - $ref: "#/components/parameters/Preview"
        - $ref: "#/components/parameters/IdempotencyKey"
        - $ref: "#/components/parameters/CorrelationID"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/ShipmentAmendment"}
            examples:
              amend:
                value: {expectedRevision: 3, trackingNumber: AB124}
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

  /api/orders/{id}/shipments/{n}/reverse:
    post:
      tags: [orders]
      operationId: reverseShipment
      summary: Undo a shipment that was a mistake
      description: |
        Moves it to `reversals`, and reopens a fulfilled order. A return of its units must be reversed first. It
        needs the scope `ship`.
      parameters:
        - $ref: "#/components/parameters/OrderID"
        - $ref: "#/components/parameters/Movement"
        - $ref: "#/components/parameters/Preview"
        - $ref: "#/components/parameters/IdempotencyKey"
        - $ref: "#/components/parameters/CorrelationID"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NewReversal"}
            examples:
              reverse:
                value: {expectedRevision: 3, reason: Wrong order}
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

  /api/orders/{id}/returns/{n}/reverse:
    post:
      tags: [orders]
      operationId: reverseReturn
      summary: Undo a return that was a mistake
      description: |
        Moves it to `reversals`. It needs the scope `ship` and, if it had a refund, `write` or `pay` too.
      parameters:
        - $ref: "#/components/parameters/OrderID"
        - $ref: "#/components/parameters/Movement"
        - $ref: "#/components/parameters/Preview"
        - $ref: "#/components/parameters/IdempotencyKey"
        - $ref: "#/components/parameters/CorrelationID"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NewReversal"}
            examples:
              reverse:
                value: {expectedRevision: 3}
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

  /api/orders/{id}/payments/{n}/reverse:
    post:
      tags: [orders]
      operationId: reversePayment
      summary: Undo a payment or a repayment that was a mistake
      description: |
        Moves it to `reversals`. For money that really went back, use repay. It needs the scope `pay`.
      parameters:
        - $ref: "#/components/parameters/OrderID"
        - $ref: "#/components/parameters/Movement"
        - $ref: "#/components/parameters/Preview"
        - $ref: "#/components/parameters/IdempotencyKey"
        - $ref: "#/components/parameters/CorrelationID"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NewReversal"}
            examples:
              reverse:
                value: {expectedRevision: 3, reason: Typed twice}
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

  /api/orders/{id}/steps:
    post:
      tags: [orders]
      operationId: takeSteps
      summary: Take several steps, all or none
      description: |
        The steps take effect in one commit, under one key. Each makes the revisions, events and entries that it would make alone,
        and the token needs each one's scope. If every step is a fact with a `reference`, those that the order has are skipped,
        and `reference_exists` means that it has all. In any other list such a fact is 422 (`already_recorded`).
        A step's refusal has its index as `step`. Together they may store 8 MiB of revisions.
      parameters:
        - $ref: "#/components/parameters/OrderID"
        - $ref: "#/components/parameters/Preview"
        - $ref: "#/components/parameters/IdempotencyKey"
        - $ref: "#/components/parameters/CorrelationID"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/StepList"}
            examples:
              refund:
                summary: A refund, and its money
                value:
                  steps:
                    - {step: return, reference: CN-7, lines: [{line: 1, quantity: 1}], refund: "6.50"}
                    - {step: repay, reference: re_7, amount: "6.50"}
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
        Removes `customer`, both addresses but for `country`, `note`, `metadata`, `cancelReason`, each `reason`, and each shipment's
        `trackingNumber` and `reference` from every revision, list, search and recorded answer, for good. Lines, amounts, events,
        keys and other references stay. So does what `keep` names, until a later erasure does not name it.
        A retry of an earlier request still replays, with the erased body. It needs the scope `erase`.
      parameters:
        - $ref: "#/components/parameters/OrderID"
        - $ref: "#/components/parameters/Preview"
        - $ref: "#/components/parameters/IdempotencyKey"
        - $ref: "#/components/parameters/CorrelationID"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Erasure"}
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

  /api/ledger:
    get:
      tags: [ledger]
      operationId: listEntries
      summary: List the ledger
      description: By `at`, and then in the order of commit. An entry is stored in its event's commit, and never changes.
      parameters:
        - $ref: "#/components/parameters/From"
        - $ref: "#/components/parameters/To"
        - $ref: "#/components/parameters/Zone"
        - $ref: "#/components/parameters/AsOf"
        - $ref: "#/components/parameters/Since"
        - $ref: "#/components/parameters/OfOrder"
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/CorrelationID"
      responses:
        "200":
          description: A page of entries.
          headers:
            X-Correlation-ID: {$ref: "#/components/headers/CorrelationID"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/EntryPage"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "422": {$ref: "#/components/responses/Invalid"}
        "500": {$ref: "#/components/responses/InternalError"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/ledger/totals:
    get:
      tags: [ledger]
      operationId: getTotals
      summary: Add the ledger up
      description: One total for each currency, country and rate that has an entry. Sums are exact at any size. It has 25 seconds. Too many totals to hold at once are 422.
      parameters:
        - $ref: "#/components/parameters/From"
        - $ref: "#/components/parameters/To"
        - $ref: "#/components/parameters/Zone"
        - $ref: "#/components/parameters/AsOf"
        - $ref: "#/components/parameters/Since"
        - $ref: "#/components/parameters/OfOrder"
        - name: by
          in: query
          description: With `day` or `month`, each total is for one such `period` of the zone.
          schema: {type: string, pattern: "^(day|month)?$"}
        - $ref: "#/components/parameters/CorrelationID"
      responses:
        "200":
          description: The totals, by period, currency, country and rate.
          headers:
            X-Correlation-ID: {$ref: "#/components/headers/CorrelationID"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Totals"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "422": {$ref: "#/components/responses/Invalid"}
        "500": {$ref: "#/components/responses/InternalError"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/ledger.csv:
    get:
      tags: [ledger]
      operationId: exportLedger
      summary: Export the ledger as CSV
      description: |
        The columns are `at`, `recordedAt`, `type`, `orderId`, `revision`, `currency`, `country`, `taxRate`, `net`, `tax`,
        `gross`, `paid`, `reference` and `method`. The file has the form of the orders' CSV, and shows the ledger at one moment.
      parameters:
        - $ref: "#/components/parameters/From"
        - $ref: "#/components/parameters/To"
        - $ref: "#/components/parameters/Zone"
        - $ref: "#/components/parameters/AsOf"
        - $ref: "#/components/parameters/Since"
        - $ref: "#/components/parameters/OfOrder"
        - $ref: "#/components/parameters/CorrelationID"
      responses:
        "200":
          description: A header row, and a row for each entry.
          headers:
            X-Correlation-ID: {$ref: "#/components/headers/CorrelationID"}
          content:
            text/csv: {}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "422": {$ref: "#/components/responses/Invalid"}
        "500": {$ref: "#/components/responses/InternalError"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/ledger.xlsx:
    get:
      tags: [ledger]
      operationId: exportLedgerAsXLSX
      summary: Export the ledger as a workbook
      description: |
        The same rows as the CSV, with text as text, amounts as numbers and times as dates. Past 200,000 rows the
        answer is 422. If the export fails half-way, the connection is cut.
      parameters:
        - $ref: "#/components/parameters/From"
        - $ref: "#/components/parameters/To"
        - $ref: "#/components/parameters/Zone"
        - $ref: "#/components/parameters/AsOf"
        - $ref: "#/components/parameters/Since"
        - $ref: "#/components/parameters/OfOrder"
        - $ref: "#/components/parameters/CorrelationID"
      responses:
        "200":
          description: A header row, and a row for each entry.
          headers:
            X-Correlation-ID: {$ref: "#/components/headers/CorrelationID"}
          content:
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet: {}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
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
        200, and no attempt with the key, running on any replica or still on its way, ever takes effect.
        Voiding again is 200 again. On a server with a `-key-retention`, a void expires like any key, and speaks only
        for attempts within that time.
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
        the answer is 410 with `resumeCursor`, never a silent gap. `cursor=latest` starts after the newest event.
      parameters:
        - $ref: "#/components/parameters/OfOrder"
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
      description: On a server without tokens, the owner is `default` and has every scope but `metrics`.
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

  /mcp:
    post:
      tags: [agents]
      operationId: callAgentTools
      summary: Serve the Model Context Protocol
      description: |
        Streamable HTTP, with no sessions. The body is one JSON-RPC message, and never a batch. `tools/list` describes the
        tools that the token's scopes allow. `Accept` must have both `application/json` and `text/event-stream`.
      responses:
        "200":
          description: The JSON-RPC response. There is nothing to subscribe to, so `subscriptions/listen` gets a stream that ends at once.
          content:
            application/json: {}
            text/event-stream: {}
        "202":
          description: A notification was received.
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "4XX":
          description: The request is not one message of the protocol.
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
      description: If the token file names several owners, this needs the scope `metrics`.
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

webhooks:
  event:
    post:
      tags: [events]
      operationId: receiveEvent
      summary: What the relay posts for each event
      description: It is signed as the Standard Webhooks specification says, and can be 2 MiB or more.
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Webhook"}
      responses:
        "2XX":
          description: The event is delivered. After any other answer it is sent again.

components:
  securitySchemes:
    bearer:
      type: http
      scheme: bearer
      description: |
        Needed if the server runs with `-tokens`. A token names an owner, and reaches nothing of any other. The scope
        `write` allows create, edit, confirm, cancel, amend, adjust and reopen; `ship` allows ship, fulfill, return and
        their corrections; `pay` allows pay, repay and their reversal; `erase` allows erase. Each of these includes `read`,
        and allows a void. `metrics` stands alone, and allows only `/metrics` and `/api/me`.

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
        Required, unless the body has `requestId` or this is a preview.
        1 to 255 printable ASCII characters, bare or as an RFC 9651
        string; never blank, `.` or `..`. Letter case matters. An owner has one key space for all routes, so
        use a UUID or a prefix. The key is bound to the method, the path and the body's JSON value. A key that a
        client or a proxy has repeated, as in `k, k`, is the key `k`. So is `k,k`, if `k` has 16 characters or more.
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
    Rows:
      name: rows
      in: query
      description: |
        `orders`, the default, has the columns `id`, `status`, `revision`, `date`, `currency`, `customerId`,
        `customerName`, `customerEmail`, `country`, `subtotal`, `shipping`, `tax`, `includedTax`, `discount`, `total`,
        `refunded`, `paid`, `balance` and `salesCountry`. `lines` has `id`, `status`, `date`, `currency`, `line`, `sku`, `name`, `quantity`,
        `unitPrice`, `total`, `tax`, `discount`, `shipped`, `returned`, `unit`, `taxRate` and `includedTax`.
      schema: {type: string, pattern: "^(orders|lines)?$"}
    Words:
      name: q
      in: query
      description: |
        Orders that hold every word of this in their `id`, `customer`, addresses, SKUs, `metadata` values, tracking
        numbers or references. Only whole words match, and there are no operators. Letter case, accents, apostrophes and
        leading zeros do not matter, nor does the spacing of a whole ID, phone number, postcode or tracking number.
        Eight digits or more, with no letters, also find a phone number that ends in the same eight.
      schema: {type: string, maxLength: 200}
    CustomerID:
      name: customerId
      in: query
      description: Orders whose `customer.id` is this. White space at either end and invisible characters do not matter.
      schema: {type: string, minLength: 1, maxLength: 255}
    Email:
      name: email
      in: query
      description: Orders whose `customer.email` is this, whole. It is compared like `customerId`, and in any letter case.
      schema: {type: string, minLength: 1, maxLength: 255}
    Former:
      name: former
      in: query
      description: With `true`, `email` and `customerId` also match an earlier revision that has not been erased. It needs one of them.
      schema: {type: boolean}
    From:
      name: from
      in: query
      description: From this day or time on. An order's date is its `placedAt`, or else its `createdAt`. An entry's is its `at`.
      schema: {type: string}
    To:
      name: to
      in: query
      description: Up to the end of this day, or before this time.
      schema: {type: string}
    Zone:
      name: tz
      in: query
      description: The IANA name of the zone whose days dates and periods mean, and in which exports write times. The default is UTC.
      schema: {type: string}
    AsOf:
      name: asOf
      in: query
      description: Only the entries recorded up to this time, or the end of this day, inclusive. Commits under way can still land before a time in the last two minutes.
      schema: {type: string}
    Since:
      name: since
      in: query
      description: Only the entries that `asOf` would leave out, which were recorded after this time or this day.
      schema: {type: string}
    Balance:
      name: balance
      in: query
      description: With `positive`, the orders whose customer owes. With `zero`, nobody does. With `negative`, the shop does. A draft that has had no payment is in none of them.
      schema: {type: string, pattern: "^(positive|zero|negative)?$"}
    Sort:
      name: sort
      in: query
      description: "`oldest` goes by the order's date, and then in the order of creation. `newest` is the reverse. A cursor works only in the sort that it came from."
      schema: {type: string, pattern: "^(oldest|newest)?$"}
    OfOrder:
      name: orderId
      in: query
      description: Only this order's.
      schema: {$ref: "#/components/schemas/OrderID"}
    Movement:
      name: n
      in: path
      required: true
      description: The `number` of the shipment, return or payment.
      schema: {type: integer, minimum: 1}
      example: 1
    Preview:
      name: preview
      in: query
      description: With `true`, nothing is stored, and the answer is `preview` or the refusal that the write would get. It needs only the scope `read`, and ignores any key.
      schema: {type: boolean}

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
      description: Until when the key is honoured, as an HTTP date. By default that is the start of the year 9999. A preview has none.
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
      description: The change is stored, unless this is a preview. A replay has the original bytes, even if the order has changed since, unless it has been erased.
      headers:
        Idempotency-Expires: {$ref: "#/components/headers/IdempotencyExpires"}
        Idempotent-Replayed: {$ref: "#/components/headers/IdempotentReplayed"}
        X-Original-Correlation-ID: {$ref: "#/components/headers/OriginalCorrelationID"}
        X-Correlation-ID: {$ref: "#/components/headers/CorrelationID"}
      content:
        application/json:
          schema: {$ref: "#/components/schemas/StepAnswer"}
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
      description: "`order_not_found`, `revision_not_found`, `movement_not_found` or `request_not_found`."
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
        - `reference_exists`: the order has recorded this fact, so it is done; see `order`.
        - `reference_reused`: the order has this reference with other lines or another amount; see `order`.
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
      description: "`cursor_expired`: the store does not hold the cursor's event. Go on from `resumeCursor`, or from the start if there is none."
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
        shippingTaxRate: {$ref: "#/components/schemas/RateInput"}
        calculateTax: {$ref: "#/components/schemas/CalculationInput"}
        steps:
          type: [array, "null"]
          x-omitempty: true
          description: They follow the create and its confirmation, in the same commit. With `order_exists`, none was taken.
          maxItems: 20
          items: {$ref: "#/components/schemas/ListedStep"}
    OrderEdit:
      type: object
      description: "`expectedRevision`, and at least one member of the order."
      required: [expectedRevision]
      minProperties: 2
      additionalProperties: false
      properties:
        requestId: {$ref: "#/components/schemas/RequestID"}
        expectedRevision: {$ref: "#/components/schemas/Revision"}
        expectedUpdatedAt: {$ref: "#/components/schemas/ExpectedUpdatedAt"}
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
        shippingTaxRate: {$ref: "#/components/schemas/RateInput"}
        calculateTax: {$ref: "#/components/schemas/CalculationInput"}
        id: {$ref: "#/components/schemas/Unchanged"}
        status: {$ref: "#/components/schemas/Unchanged"}
        revision: {$ref: "#/components/schemas/Revision"}
        createdAt: {$ref: "#/components/schemas/Unchanged"}
        updatedAt: {$ref: "#/components/schemas/Unchanged"}
        erasedAt: {$ref: "#/components/schemas/Unchanged"}
        payments: {type: [array, "null"], x-omitempty: true, items: {$ref: "#/components/schemas/Payment"}}
        paid: {$ref: "#/components/schemas/Unchanged"}
        balance: {$ref: "#/components/schemas/Unchanged"}
        reversals: {type: [array, "null"], x-omitempty: true, items: {$ref: "#/components/schemas/Reversal"}}
    Step:
      type: object
      required: [expectedRevision]
      additionalProperties: false
      properties:
        requestId: {$ref: "#/components/schemas/RequestID"}
        expectedRevision: {$ref: "#/components/schemas/Revision"}
        expectedUpdatedAt: {$ref: "#/components/schemas/ExpectedUpdatedAt"}
        at: {$ref: "#/components/schemas/OccurredAt"}
    Erasure:
      type: object
      required: [expectedRevision]
      additionalProperties: false
      properties:
        requestId: {$ref: "#/components/schemas/RequestID"}
        expectedRevision: {$ref: "#/components/schemas/Revision"}
        expectedUpdatedAt: {$ref: "#/components/schemas/ExpectedUpdatedAt"}
        keep:
          type: [array, "null"]
          x-omitempty: true
          description: "What stays in this revision and later ones: `billingAddress`, and names that the metadata has, such as `metadata.invoice`."
          maxItems: 51
          items: {type: string, pattern: '^(billingAddress$|metadata\.)'}
    Cancellation:
      type: object
      required: [expectedRevision]
      additionalProperties: false
      properties:
        requestId: {$ref: "#/components/schemas/RequestID"}
        expectedRevision: {$ref: "#/components/schemas/Revision"}
        expectedUpdatedAt: {$ref: "#/components/schemas/ExpectedUpdatedAt"}
        at: {$ref: "#/components/schemas/OccurredAt"}
        reason: {$ref: "#/components/schemas/LongTextInput"}
        keepRefunds: {$ref: "#/components/schemas/KeepRefunds"}
    Amendment:
      type: object
      description: "`expectedRevision`, and at least one member of the order."
      required: [expectedRevision]
      minProperties: 2
      additionalProperties: false
      properties:
        requestId: {$ref: "#/components/schemas/RequestID"}
        expectedRevision: {$ref: "#/components/schemas/Revision"}
        expectedUpdatedAt: {$ref: "#/components/schemas/ExpectedUpdatedAt"}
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
      description: An order holds at most 100 shipments and 100 returns. They have at most 20,000 lines together with the reversed ones.
      required: [lines]
      additionalProperties: false
      properties:
        requestId: {$ref: "#/components/schemas/RequestID"}
        expectedRevision: {$ref: "#/components/schemas/OptionalRevision"}
        expectedUpdatedAt: {$ref: "#/components/schemas/ExpectedUpdatedAt"}
        reference: {$ref: "#/components/schemas/Reference"}
        again: {$ref: "#/components/schemas/Again"}
        at: {$ref: "#/components/schemas/OccurredAt"}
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
      description: |
        It needs `lines`, a `refund` above zero, or both. The refund is for its lines first. `for` or `taxRate`, which the order
        must have, says where the rest goes. With neither, it goes to goods that came back earlier and then to all that is left,
        unless that would be a guess (`refund_unassigned`).
      additionalProperties: false
      properties:
        requestId: {$ref: "#/components/schemas/RequestID"}
        expectedRevision: {$ref: "#/components/schemas/OptionalRevision"}
        expectedUpdatedAt: {$ref: "#/components/schemas/ExpectedUpdatedAt"}
        reference: {$ref: "#/components/schemas/Reference"}
        again: {$ref: "#/components/schemas/Again"}
        at: {$ref: "#/components/schemas/OccurredAt"}
        lines:
          type: [array, "null"]
          x-omitempty: true
          description: Each of the order's lines at most once.
          maxItems: 5000
          items: {$ref: "#/components/schemas/Line"}
        refund: {$ref: "#/components/schemas/AmountInput"}
        taxRate: {$ref: "#/components/schemas/RateInput"}
        reason: {$ref: "#/components/schemas/LongTextInput"}
        for:
          type: [string, "null"]
          x-omitempty: true
          description: "`shipping`, or `order` for goodwill that lowers every rate alike."
          pattern: "^(shipping|order)?$"
        currency: {$ref: "#/components/schemas/CurrencyCheck"}
    NewPayment:
      type: object
      description: An order holds at most 100 payments, without the reversed ones.
      required: [amount]
      additionalProperties: false
      properties:
        requestId: {$ref: "#/components/schemas/RequestID"}
        expectedRevision: {$ref: "#/components/schemas/OptionalRevision"}
        expectedUpdatedAt: {$ref: "#/components/schemas/ExpectedUpdatedAt"}
        reference: {$ref: "#/components/schemas/Reference"}
        again: {$ref: "#/components/schemas/Again"}
        at: {$ref: "#/components/schemas/OccurredAt"}
        amount:
          type: string
          description: Above zero, also in a repayment. A JSON number is accepted too.
          pattern: '^([0-9]+\.?[0-9]*|\.[0-9]+)$'
        method: {$ref: "#/components/schemas/TextInput"}
        currency: {$ref: "#/components/schemas/CurrencyCheck"}
    Adjustment:
      type: object
      description: |
        It needs at least one member to change. The order's amounts follow the lines' shares. One that cannot, because no line
        has a share of it or because the shipping changes, must be sent anew (`amount_needed`). An empty member is absent, so
        send 0 to remove an amount. An address is replaced whole.
      required: [expectedRevision]
      minProperties: 2
      additionalProperties: false
      properties:
        requestId: {$ref: "#/components/schemas/RequestID"}
        expectedRevision: {$ref: "#/components/schemas/Revision"}
        expectedUpdatedAt: {$ref: "#/components/schemas/ExpectedUpdatedAt"}
        at: {$ref: "#/components/schemas/OccurredAt"}
        lines:
          type: [array, "null"]
          x-omitempty: true
          description: Each of the order's lines at most once.
          maxItems: 5000
          items: {$ref: "#/components/schemas/AdjustedLine"}
        add: {$ref: "#/components/schemas/ItemsInput"}
        shipping: {$ref: "#/components/schemas/AmountInput"}
        shippingTaxRate: {$ref: "#/components/schemas/RateInput"}
        tax: {$ref: "#/components/schemas/AmountInput"}
        includedTax: {$ref: "#/components/schemas/AmountInput"}
        discount: {$ref: "#/components/schemas/AmountInput"}
        total: {$ref: "#/components/schemas/TotalCheck"}
        calculateTax: {$ref: "#/components/schemas/CalculationInput"}
        shippingAddress: {$ref: "#/components/schemas/AddressInput"}
        billingAddress: {$ref: "#/components/schemas/AddressInput"}
        keepRefunds: {$ref: "#/components/schemas/KeepRefunds"}
    AdjustedLine:
      type: object
      description: |
        `quantity` is the new one, and is not less than was shipped. The line's amounts scale with it, unless they are sent. In
        an order with a discount, its tax scales with its discounted price instead. An amount that would rise from 0, or more
        than tenfold, must be sent. Without `calculateTax`, a new `taxRate` needs the line's tax.
      required: [line]
      minProperties: 2
      additionalProperties: false
      properties:
        line: {type: integer, minimum: 1, maximum: 5000}
        quantity: {type: integer, minimum: 0, maximum: 1000000}
        tax: {$ref: "#/components/schemas/AmountInput"}
        includedTax: {$ref: "#/components/schemas/AmountInput"}
        discount: {$ref: "#/components/schemas/AmountInput"}
        taxRate: {$ref: "#/components/schemas/RateInput"}
    ShipmentAmendment:
      type: object
      description: It needs `carrier`, `trackingNumber`, or both.
      required: [expectedRevision]
      minProperties: 2
      additionalProperties: false
      properties:
        requestId: {$ref: "#/components/schemas/RequestID"}
        expectedRevision: {$ref: "#/components/schemas/Revision"}
        expectedUpdatedAt: {$ref: "#/components/schemas/ExpectedUpdatedAt"}
        carrier: {$ref: "#/components/schemas/TextInput"}
        trackingNumber: {$ref: "#/components/schemas/TextInput"}
    NewReversal:
      type: object
      required: [expectedRevision]
      additionalProperties: false
      properties:
        requestId: {$ref: "#/components/schemas/RequestID"}
        expectedRevision: {$ref: "#/components/schemas/Revision"}
        expectedUpdatedAt: {$ref: "#/components/schemas/ExpectedUpdatedAt"}
        at: {$ref: "#/components/schemas/OccurredAt"}
        reason: {$ref: "#/components/schemas/LongTextInput"}
    StepList:
      type: object
      description: "`expectedRevision` is checked once, before the first step. It may be left out if each step could go without it."
      required: [steps]
      additionalProperties: false
      properties:
        requestId: {$ref: "#/components/schemas/RequestID"}
        expectedRevision: {$ref: "#/components/schemas/OptionalRevision"}
        expectedUpdatedAt: {$ref: "#/components/schemas/ExpectedUpdatedAt"}
        steps: {type: array, minItems: 1, maxItems: 20, items: {$ref: "#/components/schemas/ListedStep"}}
    ListedStep:
      type: object
      description: |
        `step` is the path of any step but `erase` and `steps`, such as `pay` or `returns/1/reverse`, or it is `edit`. The other
        members are those of that step's own body, without a key or a revision.
      required: [step]
      additionalProperties: true
      properties:
        step: {type: string}
    OptionalRevision:
      type: integer
      format: int64
      x-go-type-skip-optional-pointer: true
      description: The revision that you reviewed. It may be left out if there is a `reference`, but not to ship on an erased order.
      minimum: 1
      maximum: 9007199254740991
    ExpectedUpdatedAt:
      type: [string, "null"]
      x-omitempty: true
      description: The `updatedAt` of the order that you reviewed. It tells two revisions with one number apart after a loss of data.
    OccurredAt:
      type: [string, "null"]
      x-omitempty: true
      description: |
        When the step really happened, as a time with its offset or a date, which means 10:00 UTC. It dates the movement and the
        ledger's entries. It is at most a day ahead, not before 1971 and, but for money, not over a day before the order was placed.
    Reference:
      type: [string, "null"]
      x-omitempty: true
      description: |
        The fact's name in the system where it happened. White space at either end is dropped, and a whole number is
        accepted too. An order records it once for each of ship, return, pay and repay.
      maxLength: 255
    Again:
      type: [boolean, "null"]
      x-omitempty: true
      description: With `expectedRevision`, `true` records a fact although the same one was reversed.
    KeepRefunds:
      type: [boolean, "null"]
      x-omitempty: true
      description: "`true` answers the question `refund_may_overlap`: the earlier refunds were for something else, and still hold."
    CalculationInput:
      type: [string, "null"]
      x-omitempty: true
      description: |
        `included` or `added` has the server work the tax out from the rates, in this and every later step. Each line and shipping
        above zero then needs a rate, and a tax that is sent is a check. `none` ends that, and leaves the amounts as they are.
      pattern: "^(included|added|none)?$"
    CurrencyCheck:
      type: [string, "null"]
      x-omitempty: true
      description: The currency as you have it. If it is not the order's, the answer is 422.
      pattern: "^([A-Za-z]{3})?$"
    RateInput:
      type: [string, "null"]
      x-omitempty: true
      description: A percentage from 0 to 100 with up to 4 decimals, such as `"19"`, `"7.70"` or `"19%"`. A JSON number is accepted too.
      pattern: '^(([0-9]+\.?[0-9]*|\.[0-9]+) ?%?)?$'
    Unchanged:
      type: [string, "null"]
      x-omitempty: true
      description: Set by the server. It may be sent back as it was read.
    TimeInput:
      type: [string, "null"]
      x-omitempty: true
      description: A time with its offset, or a date, which means 10:00 UTC. It is not before 1971. A space may stand for the `T` or before the offset, the seconds may be left out, and the offset may be `+0200` or `+02`.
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
        It needs a `sku`, a `name` or both. The same `sku` may stand on several lines. `tax`, `includedTax` and
        `discount` are the line's shares of the order's, which default to their sums. Its `discount` is at most its `total`,
        and its `includedTax` at most the rest. A line has one kind of tax. Without `calculateTax`, it must send it if it has a `taxRate` above zero.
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
        includedTax: {$ref: "#/components/schemas/AmountInput"}
        taxRate: {$ref: "#/components/schemas/RateInput"}
        unit: {$ref: "#/components/schemas/TextInput"}
    AmountInput:
      type: [string, "null"]
      x-omitempty: true
      description: An exact decimal in the currency's main unit, below 10^12 and no finer than the currency. A JSON number within a billionth of one is accepted too.
      pattern: '^([0-9]+\.?[0-9]*|\.[0-9]+)?$'
    TotalCheck:
      type: [string, "null"]
      x-omitempty: true
      description: The total as you have it. If it is not the computed one, the answer is 422 and gives both. A JSON number is accepted too.
      pattern: '^(-?([0-9]+\.?[0-9]*|\.[0-9]+))?$'
    TextInput:
      type: [string, "null"]
      x-omitempty: true
      description: Stored as sent. No control characters but a tab, a line break and a page break.
      maxLength: 255
    LongTextInput:
      type: [string, "null"]
      x-omitempty: true
      description: Stored as sent. No control characters but a tab, a line break and a page break.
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
      description: Any characters but control characters, with no white space at either end, and not `.` or `..`. A new one has no invisible character.
      minLength: 1
      maxLength: 100
    Line:
      type: object
      description: Some units of one of the order's lines, which are counted from 1.
      required: [line, quantity]
      additionalProperties: false
      properties:
        line: {type: integer, minimum: 1, maximum: 5000}
        quantity: {type: integer, minimum: 1, maximum: 1000000}
    Revision:
      type: integer
      format: int64
      description: 1 at creation, and one more for each change. After a restore it skips far ahead, so keep it in 64 bits. Send back the one that you were given; never compute one.
      minimum: 1
      maximum: 9007199254740991
    Currency:
      type: string
      description: An ISO 4217 code. Any letter case in, upper case out. A create with `placedAt` may use a retired one.
      pattern: "^[A-Za-z]{3}$"

    # What the server sends. These are open, and so are the x-extensible-enum lists.

    OrderAnswer:
      type: object
      required: [order]
      properties:
        order: {$ref: "#/components/schemas/Order"}
    StepAnswer:
      type: object
      description: It has `order`, or for a preview only `preview`.
      minProperties: 1
      properties:
        order: {$ref: "#/components/schemas/Order", x-go-type-skip-optional-pointer: true}
        preview: {$ref: "#/components/schemas/Order"}
    Order:
      type: object
      description: |
        `total` is `subtotal` + `shipping` + `tax` - `discount`. `includedTax` is tax that the prices already
        contain, and is never added. Totals are below 10^15. Absent members are left out. A stored order is never recomputed.

        Every order but a draft that has had no payment has `paid`, the sum of its payments, and `balance`, which is positive if the
        customer owes it: a draft's `total`, or any other order's sales, less `paid`. A revision or a replay from before storage format 4 may lack both.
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
        shippingTaxRate: {$ref: "#/components/schemas/Rate"}
        calculateTax: {type: string, description: "`included` or `added`, if the server works the tax out."}
        payments:
          type: array
          items: {$ref: "#/components/schemas/Payment"}
        paid: {$ref: "#/components/schemas/Amount"}
        balance: {$ref: "#/components/schemas/Amount"}
        reversals:
          type: array
          items: {$ref: "#/components/schemas/Reversal"}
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
      description: "`draft` to `confirmed` to `fulfilled`; `draft` or `confirmed` to `cancelled`. A correction can reopen a fulfilled or cancelled order."
      x-extensible-enum: [draft, confirmed, fulfilled, cancelled]
    Amount:
      type: string
      description: An exact decimal with the currency's digits; a unit price keeps more if it needs them.
      pattern: '^-?[0-9]+(\.[0-9]+)?$'
      examples: ["13.00"]
    Rate:
      type: string
      description: A percentage, with no trailing zeros.
      examples: ["7.7"]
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
        quantity: {type: integer, description: An adjustment can make it 0.}
        unit: {type: string, description: "What the quantity counts, such as `g`."}
        taxRate: {$ref: "#/components/schemas/Rate"}
        includedTax: {$ref: "#/components/schemas/Amount"}
        unitPrice: {$ref: "#/components/schemas/Amount"}
        total: {$ref: "#/components/schemas/Amount"}
        tax: {$ref: "#/components/schemas/Amount"}
        discount: {$ref: "#/components/schemas/Amount"}
    Shipment:
      type: object
      required: [number, lines, at]
      properties:
        number: {type: integer, description: "Counted from 1, and never used again."}
        lines:
          type: array
          items: {$ref: "#/components/schemas/Line"}
        carrier: {type: string}
        trackingNumber: {type: string}
        reference: {type: string}
        at: {type: string, format: date-time}
    Return:
      type: object
      required: [number, at]
      properties:
        number: {type: integer, description: "Counted from 1, and never used again."}
        lines:
          type: array
          items: {$ref: "#/components/schemas/Line"}
        refund: {$ref: "#/components/schemas/Amount"}
        taxRate: {$ref: "#/components/schemas/Rate"}
        for: {type: string, description: "`shipping` or `order`."}
        byRate:
          type: array
          description: What the refund takes off the sales, sorted by rate. It never changes. A refund from before storage format 4 gets it at the order's next step, unless that is cancelled.
          items: {$ref: "#/components/schemas/RefundPart"}
        reason: {type: string}
        reference: {type: string}
        at: {type: string, format: date-time}
    RefundPart:
      type: object
      required: [gross, tax]
      properties:
        taxRate: {$ref: "#/components/schemas/Rate"}
        gross: {$ref: "#/components/schemas/Amount"}
        tax: {$ref: "#/components/schemas/Amount"}
    Payment:
      type: object
      description: A repayment's `amount` is negative.
      required: [number, amount, at]
      properties:
        number: {type: integer, description: "Counted from 1, and never used again."}
        amount: {$ref: "#/components/schemas/Amount"}
        method: {type: string}
        reference: {type: string}
        at: {type: string, format: date-time}
    Reversal:
      type: object
      description: It has one of `shipment`, `return` and `payment`, as that was.
      required: [at]
      properties:
        shipment: {$ref: "#/components/schemas/Shipment"}
        return: {$ref: "#/components/schemas/Return"}
        payment: {$ref: "#/components/schemas/Payment"}
        reason: {type: string}
        at: {type: string, format: date-time}
    EntryPage:
      type: object
      required: [entries]
      properties:
        entries:
          type: array
          items: {$ref: "#/components/schemas/Entry"}
        nextCursor: {type: string, description: Left out on the last page.}
    Entry:
      type: object
      description: |
        The difference that one event made to an order's sales, for one country and rate, or to its `paid`. `net` is
        `gross` - `tax`. The country is the shipping address's, else the billing address's: its ISO 3166 code of two letters
        or, if it is no known code or name, its text in capitals.
      required: [at, recordedAt, type, orderId, revision, currency, net, tax, gross, paid]
      properties:
        at: {type: string, format: date-time, description: "The step's `at`; for a create's confirmation, its `placedAt`; otherwise `recordedAt`."}
        recordedAt: {type: string, format: date-time}
        type: {$ref: "#/components/schemas/EventType"}
        orderId: {$ref: "#/components/schemas/OrderID"}
        revision: {$ref: "#/components/schemas/Revision"}
        currency: {$ref: "#/components/schemas/Currency"}
        country: {type: string}
        taxRate: {$ref: "#/components/schemas/Rate"}
        net: {$ref: "#/components/schemas/Amount"}
        tax: {$ref: "#/components/schemas/Amount"}
        gross: {$ref: "#/components/schemas/Amount"}
        paid: {$ref: "#/components/schemas/Amount"}
        reference: {type: string, description: That of the return or the payment which the step appended or reversed.}
        method: {type: string, description: That of the payment.}
    Totals:
      type: object
      required: [totals]
      properties:
        totals:
          type: array
          items: {$ref: "#/components/schemas/Total"}
    Total:
      type: object
      required: [currency, net, tax, gross, paid]
      properties:
        period: {type: string, description: "With `by`, as `2026-11-30` or `2026-11`."}
        currency: {$ref: "#/components/schemas/Currency"}
        country: {type: string}
        taxRate: {$ref: "#/components/schemas/Rate"}
        net: {$ref: "#/components/schemas/Amount"}
        tax: {$ref: "#/components/schemas/Amount"}
        gross: {$ref: "#/components/schemas/Amount"}
        paid: {$ref: "#/components/schemas/Amount"}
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
        paid: {$ref: "#/components/schemas/Amount"}
        balance: {$ref: "#/components/schemas/Amount"}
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
          description: Always present. An empty page returns the cursor sent, or one for the start of the feed.
    Event:
      type: object
      description: |
        One change, stored in the same commit. Tell events apart by `id`. `at` is when it was recorded.
        With `expand=order` it has `order` as the event left it, unless those contents are not kept.
      required: [id, type, orderId, revision, status, at]
      properties:
        id: {type: string, format: uuid}
        type: {$ref: "#/components/schemas/EventType"}
        orderId: {$ref: "#/components/schemas/OrderID"}
        revision: {$ref: "#/components/schemas/Revision"}
        status: {$ref: "#/components/schemas/Status"}
        at: {type: string, format: date-time}
        occurredAt: {type: string, format: date-time, description: "The step's `at`, if it had one."}
        idempotencyKey: {type: string}
        correlationId: {type: string}
        actor: {type: string, description: "The name of the token that caused it, if that has one."}
        order: {$ref: "#/components/schemas/Order"}
    EventType:
      type: string
      description: "`order.` and what happened."
      x-extensible-enum:
        [order.created, order.updated, order.confirmed, order.fulfilled, order.cancelled, order.amended, order.shipped, order.returned, order.erased,
         order.paid, order.repaid, order.adjusted, order.reopened, order.shipment_reversed, order.return_reversed, order.payment_reversed]
    Webhook:
      type: object
      description: "`data` is the event with its `order`, and `timestamp` is the event's `at`."
      required: [type, timestamp, data]
      properties:
        type: {$ref: "#/components/schemas/EventType"}
        timestamp: {type: string, format: date-time}
        data: {$ref: "#/components/schemas/Event"}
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
            description: "`read`, `write`, `ship`, `pay`, `erase` or `metrics`."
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
            - reference_exists
            - reference_reused
            - order_changed
            - movement_not_found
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
        step: {type: integer, description: "In the refusal of a list of steps, the index of the step that was refused, from 0."}
        cause:
          type: string
          description: In `order_changed`, `revision` if the revision is stale, or `status` if the step is not allowed and a new key will not help.
          x-extensible-enum: [revision, status]
        resumeCursor: {type: string, description: "In `cursor_expired`, a cursor from which nothing is missed. If it is absent, go on from the start."}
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
        code:
          type: string
          description: It is set where the request could mean two amounts, so that the server asks. `detail` names each way out.
          x-extensible-enum: [refund_unassigned, refund_too_large, refund_may_overlap, rate_needed, amount_needed, tax_needed, tax_mismatch, tax_above_rate, country_changes, already_recorded]
    OriginalRequest:
      type: object
      required: [method, path, correlationId]
      properties:
        method: {type: string}
        path: {type: string}
        correlationId: {type: string}
