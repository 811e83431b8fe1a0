// One run of a lab scenario, against the real server.

/** @import { Answer } from "./api.js" */
import { call, followFeed, randomHex } from "./api.js";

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

let endOfFeed = "";

export class Run {
  #id = randomHex(4);

  /** @type {Step[]} */
  steps = [];

  /**
   * Plays a scenario, and reads its effects back from the event feed.
   * @param {(run: Run) => Promise<void>} play
   */
  async count(play) {
    // A server that has restarted may not hold the cursor's event.
    const cursor = await followFeed({ cursor: endOfFeed }).catch(() => followFeed({}));
    await play(this);
    const attempts = this.steps.filter((step) => step.intention);
    let effects = 0;
    endOfFeed = await followFeed({ cursor }, ({ idempotencyKey }) => {
      if (attempts.some((step) => step.key === idempotencyKey)) effects++;
    });
    return { operations: new Set(attempts.map((step) => step.intention)).size, attempts: attempts.length, effects };
  }

  /**
   * Creates an order for the scenario to work on. It is not counted.
   * @param {Attempt["body"]} order
   */
  async prepare(order) {
    const { body } = await call({ method: "POST", path: "/api/orders", body: JSON.stringify(order), key: this.#key("setup") });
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
    step.answer = await call({ method: "POST", path: `/api/requests/${step.key}/void`, correlationId: step.correlationId });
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
