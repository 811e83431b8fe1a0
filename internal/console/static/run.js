// One run of a lab scenario, against the real server.

/** @import { Answer } from "./http.js" */
import { call, read, readEvents } from "./api.js";
import { messageOf } from "./dom.js";
import { randomHex } from "./http.js";

/**
 * @typedef {object} Attempt
 * @property {string} intention Attempts with the same one are one logical operation.
 * @property {string} path
 * @property {{expectedRevision?: number, currency?: string}} body
 * @property {string} key A short name. The run makes it unique.
 * @property {string} trace Likewise, for the correlation ID.
 * @property {boolean} [loseAnswer] The request arrives, but its answer is thrown away.
 * @property {Promise<void>} [heldUntil] The request is in the network until then.
 */

/**
 * @typedef {object} Step
 * @property {string} label
 * @property {string} [intention] A void has none, and is no attempt.
 * @property {string} key
 * @property {string} correlationId
 * @property {number} [revision]
 * @property {number} start
 * @property {number} end
 * @property {Answer} [answer] Left out if it was lost.
 */

/**
 * @typedef {object} Counts
 * @property {number} operations
 * @property {number} attempts
 * @property {number} [effects] Left out if the feed could not be read.
 * @property {string} [feedFailure]
 */

export class Run {
  #id = randomHex(4);

  /** @type {Step[]} */
  steps = [];

  /**
   * Plays a scenario, and reads its effects back from the event feed.
   * @param {(run: Run) => Promise<void>} play
   * @returns {Promise<Counts>}
   */
  async count(play) {
    const feedBefore = read("api/events?cursor=latest");
    await Promise.allSettled([feedBefore]); // The scenario is worth playing even without the feed.
    await play(this);
    const attempts = this.steps.filter((step) => step.intention);
    const counts = { operations: new Set(attempts.map((step) => step.intention)).size, attempts: attempts.length };
    try {
      const events = await readEvents({ cursor: (await feedBefore).nextCursor });
      return { ...counts, effects: events.filter((event) => attempts.some((step) => step.key === event.idempotencyKey)).length };
    } catch (error) {
      return { ...counts, feedFailure: messageOf(error) };
    }
  }

  /**
   * Creates an order for the scenario to work on. It is not counted.
   * @param {Attempt["body"]} order
   */
  async prepare(order) {
    const { body } = await call({ method: "POST", path: "api/orders", body: JSON.stringify(order), key: this.#key("setup") });
    if (!body.order) throw new Error(body.detail);
    return body.order;
  }

  /**
   * @param {string} label
   * @param {Attempt} attempt
   */
  async send(label, { intention, path, body, key, trace, loseAnswer, heldUntil }) {
    const step = this.#begin(label, key, trace);
    Object.assign(step, { intention, revision: body.expectedRevision });
    await heldUntil;
    const answer = await call({ method: "POST", path, body: JSON.stringify(body), key: step.key, correlationId: step.correlationId });
    Object.assign(step, { end: performance.now(), answer: loseAnswer ? undefined : answer });
  }

  /**
   * @param {string} label
   * @param {string} key
   * @param {string} trace
   */
  async voidKey(label, key, trace) {
    const step = this.#begin(label, key, trace);
    step.answer = await call({ method: "POST", path: `api/requests/${step.key}/void`, correlationId: step.correlationId });
    step.end = performance.now();
  }

  /** @param {string} name */
  #key(name) {
    return `lab-${this.#id}-${name}`;
  }

  /**
   * @param {string} label
   * @param {string} key
   * @param {string} trace
   */
  #begin(label, key, trace) {
    /** @type {Step} */
    const step = { label, key: this.#key(key), correlationId: `trace-${this.#id}-${trace}`, start: performance.now(), end: 0 };
    this.steps.push(step);
    return step;
  }
}
