// The client for Onceward. It retries a write with the same key until the answer is
// final, and it never sends one again on a revision that nobody reviewed.

import { OutcomeUnknown, Refused, Unavailable } from "./errors.js";
import { changedSince, checksumsOf, fitsHeader, newKey } from "./intention.js";
import { Transport, checkCorrelationId } from "./transport.js";
import { encode, membersOf, textOf } from "./values.js";

export { OutcomeUnknown, Refused, Unavailable };

/** @typedef {import("./api.js").components["schemas"]} Schemas */
/** @typedef {import("./api.js").operations} Operations */
/** @typedef {Schemas["Order"]} Order */
/** @typedef {import("./intention.js").Intention} Intention */

/** @typedef {Pick<Order, "id" | "revision" | "updatedAt">} Reviewed An order, or a list's summary of one. */
/** @typedef {string | number | bigint} ID An order's ID. A whole number stands for its digits. */
/** @typedef {{signal?: AbortSignal, correlationId?: string}} Options */
/** @typedef {Options & {onReplay?: () => void}} SendOptions onReplay is called if an earlier request had done it. */

/**
 * @typedef {object} IntentionOptions
 * @property {string} [key] A name for the intention that you can make again. The default is a random one.
 * @property {boolean} [preview] Store nothing, and return the order as the write would leave it.
 * @property {(intention: Intention) => void | Promise<void>} [beforeSend] May store the intention. If it throws, nothing is sent.
 */

/** @typedef {SendOptions & IntentionOptions} WriteOptions */

/**
 * A step's members, without those that the reviewed order stands for. Its options may be among them, or follow them.
 * @template {keyof Schemas} Name
 * @typedef {Omit<Schemas[Name], "expectedRevision" | "expectedUpdatedAt"> & WriteOptions} Members
 */

/**
 * @template {keyof Schemas} Name
 * @typedef {(order: Reviewed, body: Members<Name>, options?: WriteOptions) => Promise<Order>} Decision
 */

/**
 * @template {keyof Schemas} Name
 * @typedef {(order: Reviewed, body?: Members<Name>, options?: WriteOptions) => Promise<Order>} BareDecision
 */

/**
 * With an ID in place of an order, the body needs a reference. A fact that is there already is a success.
 * @template {keyof Schemas} Name
 * @typedef {(order: Reviewed | ID, body: Members<Name>, options?: WriteOptions) => Promise<Order>} Fact
 */

/**
 * @template {keyof Schemas} Name
 * @typedef {(order: Reviewed, number: number, body?: Members<Name>, options?: WriteOptions) => Promise<Order>} Correction
 */

/**
 * @template {string} Path
 * @template {keyof Schemas} Name
 * @typedef {{step: Path} & Omit<Schemas[Name], "requestId" | "expectedRevision" | "expectedUpdatedAt">} Listed
 */

/**
 * One step of a list, with the members that its own method takes.
 * @typedef {Listed<"edit", "OrderEdit"> | Listed<"confirm" | "fulfill" | "reopen", "Step"> | Listed<"cancel", "Cancellation">
 *   | Listed<"amend", "Amendment"> | Listed<"adjust", "Adjustment"> | Listed<"ship", "NewShipment"> | Listed<"return", "NewReturn">
 *   | Listed<"pay" | "repay", "NewPayment"> | Listed<`shipments/${number}/amend`, "ShipmentAmendment">
 *   | Listed<`${"shipments" | "returns" | "payments"}/${number}/reverse`, "NewReversal">} Step
 */

/**
 * @template {keyof Operations} Name
 * @typedef {NonNullable<Operations[Name]["parameters"]["query"]> & Options} Query
 */

const feedWaitSeconds = 25;

export class Onceward {
  #transport;
  #patienceMs;

  /**
   * @param {object} settings
   * @param {string | URL} settings.url
   * @param {string} [settings.token]
   * @param {number} [settings.patienceMs] How long a call is retried. 0 makes one attempt.
   */
  constructor({ url, token, patienceMs = 120_000 }) {
    this.#transport = new Transport(url, token ?? "");
    this.#patienceMs = patienceMs;
  }

  /**
   * @param {Omit<Schemas["NewOrder"], "steps"> & {steps?: Step[]} & WriteOptions} body
   * @param {WriteOptions} [options]
   */
  async create(body, options) {
    return this.#write({ method: "POST", path: "api/orders" }, { ...membersOf(body), ...options });
  }

  /** @type {Decision<"OrderEdit">} */
  edit = (order, body, options) => this.step("edit", order, body, options);

  /** @type {BareDecision<"Step">} */
  confirm = (order, body, options) => this.step("confirm", order, body, options);

  /** @type {BareDecision<"Cancellation">} */
  cancel = (order, body, options) => this.step("cancel", order, body, options);

  /** @type {Decision<"Amendment">} */
  amend = (order, body, options) => this.step("amend", order, body, options);

  /** @type {Decision<"Adjustment">} */
  adjust = (order, body, options) => this.step("adjust", order, body, options);

  /** @type {BareDecision<"Step">} */
  reopen = (order, body, options) => this.step("reopen", order, body, options);

  /** @type {BareDecision<"Step">} */
  fulfill = (order, body, options) => this.step("fulfill", order, body, options);

  /** @type {BareDecision<"Erasure">} */
  erase = (order, body, options) => this.step("erase", order, body, options);

  /** @type {Fact<"NewShipment">} */
  ship = (order, body, options) => this.step("ship", order, body, options);

  /** @type {Fact<"NewReturn">} */
  return = (order, body, options) => this.step("return", order, body, options);

  /** @type {Fact<"NewPayment">} */
  pay = (order, body, options) => this.step("pay", order, body, options);

  /** @type {Fact<"NewPayment">} */
  repay = (order, body, options) => this.step("repay", order, body, options);

  /** @type {Correction<"ShipmentAmendment">} */
  amendShipment = (order, number, body, options) => this.step(`shipments/${number}/amend`, order, body, options);

  /** @type {Correction<"NewReversal">} */
  reverseShipment = (order, number, body, options) => this.step(`shipments/${number}/reverse`, order, body, options);

  /** @type {Correction<"NewReversal">} */
  reverseReturn = (order, number, body, options) => this.step(`returns/${number}/reverse`, order, body, options);

  /** @type {Correction<"NewReversal">} */
  reversePayment = (order, number, body, options) => this.step(`payments/${number}/reverse`, order, body, options);

  /**
   * Takes several steps in one request. All of them take effect, or none.
   * With an ID, each must be a fact with a reference, and it is a success if all are there already.
   * @param {Reviewed | ID} order
   * @param {Step[]} steps
   * @param {WriteOptions} [options]
   */
  steps(order, steps, options) {
    return this.step("steps", order, { steps }, options);
  }

  /**
   * Takes any step by its name in the API, such as "confirm" or "payments/1/reverse".
   * @param {string} name
   * @param {Reviewed | ID} order
   * @param {object} [body]
   * @param {WriteOptions} [options]
   */
  async step(name, order, body, options) {
    const isReviewed = typeof order === "object" && order !== null;
    const [path, members] = [orderPath(isReviewed ? order.id : order), { ...membersOf(body ?? {}), ...options }];
    const target = name === "edit" ? { method: "PATCH", path } : { method: "POST", path: `${path}/${name}` };
    if (!isReviewed) return this.#write(target, members);
    return this.#write({ ...target, reviewed: checksumsOf(order) }, withReview(members, order));
  }

  /**
   * Sends an intention of unknown outcome again.
   * @param {Intention} intention
   * @param {SendOptions} [options]
   */
  async resume(intention, options = {}) {
    checkIntention(intention, options);
    return this.#carryOut(intention, options, true);
  }

  /**
   * Makes sure that an intention never takes effect, and returns null. If it already has, it returns its order.
   * @param {Intention} intention
   * @param {SendOptions} [options]
   */
  async giveUp(intention, options = {}) {
    checkIntention(intention, options);
    try {
      const path = `api/requests/${encodeURIComponent(intention.key)}/void`;
      await this.#transport.send({ ...options, method: "POST", path, expects: "request" }, this.#patienceMs, true);
      return null;
    } catch (error) {
      // Only a replay shows that the key was this request's, and not another's.
      if (error instanceof Refused && error.code === "request_completed") return this.resume(intention, options);
      throw new OutcomeUnknown(intention, error);
    }
  }

  /**
   * @param {ID} id
   * @param {Options & {revision?: number}} [options] With a revision, it returns the order as it stood then.
   */
  async get(id, { revision, ...options } = {}) {
    return (await this.#read(orderPath(id) + (revision === undefined ? "" : `/revisions/${revision}`), "order", options)).order;
  }

  /**
   * Yields the summary of every order that passes the filters, the newest first. `limit` is the size of a page.
   * @param {Query<"listOrders">} [query]
   */
  async *list(query = {}) {
    for await (const page of this.#pages("api/orders", "orders", query)) yield* page.orders;
  }

  /**
   * Returns one page of the list, with its `nextCursor`.
   * @param {Query<"listOrders">} [query]
   * @returns {Promise<Schemas["OrderPage"]>}
   */
  page(query = {}) {
    return this.#read("api/orders", "orders", query);
  }

  /**
   * Yields the ledger's entries, the oldest first.
   * @param {Query<"listEntries">} [query]
   */
  async *ledger(query = {}) {
    for await (const page of this.#pages("api/ledger", "entries", query)) yield* page.entries;
  }

  /**
   * Returns one page of the ledger, with its `nextCursor`.
   * @param {Query<"listEntries">} [query]
   * @returns {Promise<Schemas["EntryPage"]>}
   */
  ledgerPage(query = {}) {
    return this.#read("api/ledger", "entries", query);
  }

  /** @param {Query<"getTotals">} [query] */
  async totals(query = {}) {
    return (await this.#read("api/ledger/totals", "totals", query)).totals;
  }

  /**
   * @param {`${"orders" | "ledger"}.${"csv" | "xlsx"}`} file
   * @param {Query<"exportOrders"> | Query<"exportLedger">} [query]
   */
  async export(file, query = {}) {
    return (await this.#read(`api/${file}`, "file", query)).file;
  }

  /**
   * Yields the events that there are now, the oldest first.
   * @param {Query<"listEvents">} [query]
   */
  async *events(query = {}) {
    for await (const page of this.#pages("api/events", "events", query)) yield* page.events;
  }

  /**
   * Yields every event as it comes, until the signal is aborted. It waits out a server that is down.
   * Store an event's cursor once you have handled it. Resuming from one may repeat events, and never skips one.
   * @param {Omit<Query<"listEvents">, "wait">} [query]
   */
  async *follow({ cursor = "", signal, correlationId, ...query } = {}) {
    try {
      // The first page does not wait, so that "latest" becomes a real cursor before any event comes.
      for (let wait = 0; ; wait = feedWaitSeconds) {
        const path = withQuery("api/events", { ...query, cursor, wait });
        const { body } = await this.#transport.send({ method: "GET", path, expects: "events", signal, correlationId, waitsMs: 1000 * wait }, Infinity, wait > 0);
        const { events = [], nextCursor = cursor } = body;
        // The feed has a cursor only for the end of a page.
        for (const [i, event] of events.entries()) {
          signal?.throwIfAborted();
          yield { event, cursor: i === events.length - 1 ? nextCursor : cursor };
        }
        cursor = nextCursor;
      }
    } catch (error) {
      if (!signal?.aborted) throw readError(error);
    }
  }

  /**
   * Asks who the token speaks for.
   * @param {Options} [options]
   */
  async me(options = {}) {
    return /** @type {Schemas["Caller"]} */ (await this.#read("api/me", "owner", options));
  }

  /**
   * @param {Omit<Intention, "key" | "body">} target
   * @param {WriteOptions & {requestId?: string}} members
   */
  async #write(target, members) {
    const { preview, beforeSend, onReplay, signal, correlationId, ...rest } = members;
    const body = { ...rest, key: undefined, requestId: undefined };
    signal?.throwIfAborted();
    checkCorrelationId(correlationId);
    const intention = { ...target, key: preview ? "" : keyOf(members), body: encode(body) };
    if (preview) {
      const request = { ...intention, key: undefined, path: `${target.path}?preview=true`, signal, correlationId };
      return this.#transport.send({ ...request, expects: "preview" }, this.#patienceMs)
        .then((answer) => /** @type {Order} */ (answer.body.preview), (error) => orderDespite(readError(error), intention));
    }
    await beforeSend?.(intention);
    return this.#carryOut(intention, { onReplay, signal, correlationId }, false);
  }

  /**
   * @param {Intention} intention
   * @param {SendOptions} options
   * @param {boolean} inDoubt
   */
  async #carryOut(intention, { onReplay, signal, correlationId }, inDoubt) {
    const key = fitsHeader(intention.key) ? intention.key : undefined;
    const { order, replayed } = await this.#transport.send({ ...intention, key, expects: "order", signal, correlationId }, this.#patienceMs, inDoubt).then(
      (answer) => ({ order: /** @type {Order} */ (answer.body.order), replayed: answer.replayed }),
      (error) => {
        if (error instanceof Refused) return { order: orderDespite(error, intention), replayed: true };
        throw new OutcomeUnknown(intention, error);
      });
    if (replayed) onReplay?.();
    return order;
  }

  /**
   * @template {keyof Body} Member
   * @param {string} path
   * @param {Member} expects
   * @param {Options} query
   */
  async #read(path, expects, { signal, correlationId, ...parameters }) {
    try {
      const { body } = await this.#transport.send({ method: "GET", path: withQuery(path, parameters), expects, signal, correlationId }, this.#patienceMs);
      return /** @type {Body & Required<Pick<Body, Member>>} */ (body);
    } catch (error) {
      throw readError(error);
    }
  }

  /**
   * @template {"orders" | "entries" | "events"} Member
   * @param {string} path
   * @param {Member} member
   * @param {Options & {cursor?: string}} query
   */
  async *#pages(path, member, query) {
    for (let page = await this.#read(path, member, query); page[member]?.length;) {
      yield page;
      if (!page.nextCursor) return;
      const next = { ...query, cursor: page.nextCursor };
      page = await this.#read(path, member, next);
    }
  }
}

/** @typedef {import("./transport.js").Body} Body */

/**
 * Returns the order if the refusal means that the fact is there already, and otherwise throws it.
 * @param {unknown} error
 * @param {Intention} intention
 */
function orderDespite(error, { reviewed }) {
  if (error instanceof Refused && error.order) {
    if (error.code === "reference_exists") return error.order;
    if (reviewed && error.problem.cause === "revision") error.changed = changedSince(reviewed, error.order);
  }
  throw error;
}

/**
 * A read leaves no doubt, so a token that is refused after a lost attempt is simply refused.
 * @param {unknown} error
 */
function readError(error) {
  return error instanceof Unavailable && error.cause instanceof Refused ? error.cause : error;
}

/**
 * A key that is named must be one. A random one in place of an unset variable would make a second order.
 * @param {{key?: unknown, requestId?: unknown}} members
 */
function keyOf(members) {
  const named = /** @type {const} */ (["key", "requestId"]).filter((name) => name in members).map((name) => textOf(members[name], name));
  if (new Set(named).size > 1) throw new TypeError("key and requestId differ. Send one of the two.");
  const [key = newKey()] = named;
  if (!fitsHeader(key)) throw new TypeError("A key is 1 to 255 printable ASCII characters, with no space at either end and no quote at its start.");
  return key;
}

/**
 * @param {Record<string, unknown>} members
 * @param {Reviewed} order
 * @returns {Record<string, unknown>}
 */
function withReview(members, order) {
  const review = { expectedRevision: order.revision, expectedUpdatedAt: order.updatedAt };
  for (const [name, value] of Object.entries(review)) {
    if ((members[name] ?? value) !== value) throw new TypeError(`/${name} differs from that of the order which was passed. Leave it out, and pass the order that was reviewed.`);
  }
  return { ...members, ...review };
}

/**
 * @param {Intention} intention
 * @param {Options} options
 */
function checkIntention(intention, { correlationId }) {
  const missing = /** @type {const} */ (["key", "method", "path", "body"]).find((name) => !intention?.[name]);
  if (missing) throw new TypeError(`The intention has no ${missing}. Pass the whole of it, as it was stored.`);
  checkCorrelationId(correlationId);
}

/** @param {ID} given */
function orderPath(given) {
  const id = textOf(given, "The order's ID");
  // A URL drops these, so the request would reach another route.
  if (["", ".", ".."].includes(id)) throw new TypeError(`${JSON.stringify(id)} is not an order's ID.`);
  return `api/orders/${encodeURIComponent(id)}`;
}

/**
 * @param {string} path
 * @param {object} parameters
 */
function withQuery(path, parameters) {
  // A customer that is undefined by mistake is sent as empty, which is refused. Left out, it would list everybody.
  const sent = Object.entries(parameters).filter(([name, value]) => value !== undefined && value !== null || name === "email" || name === "customerId");
  return sent.length === 0 ? path : `${path}?${new URLSearchParams(sent.map(([name, value]) => [name, textOf(value ?? "", name)]))}`;
}
