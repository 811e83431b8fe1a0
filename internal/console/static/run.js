// One run of a lab scenario, against the real server.

/** @import { Answer, Request } from "./js/transport.js" */
import { call, readEvents } from "./api.js";
import { newKey } from "./js/intention.js";
import { Transport } from "./js/transport.js";
import { token } from "./session.js";
import { askForToken, unknownToken } from "./signin.js";
import { serverURL } from "./tabs.js";
import { messageOf, tokenRefused } from "./wording.js";

/**
 * @typedef {object} Attempt
 * @property {string} intention Attempts with the same one are one logical operation.
 * @property {string} path
 * @property {{expectedRevision?: number, currency?: string, amount?: string, reference?: string}} body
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

/**
 * Sends one request and returns its answer as it came. The lab shows what the client would hide.
 * @param {Request} request
 * @returns {Promise<Answer>}
 */
async function attempt(request) {
  const answer = await new Transport(serverURL, token).attempt(request);
  return answer.status === 401 && await askForToken(unknownToken) ? attempt(request) : answer;
}

export class Run {
  #id = newKey().slice(0, 8);

  /** @type {Step[]} */
  steps = [];

  /**
   * Plays a scenario, and reads its effects back from the event feed.
   * @param {(run: Run) => Promise<void>} play
   * @returns {Promise<Counts>}
   */
  async count(play) {
    const feedBefore = await attempt({ method: "GET", path: "api/events?cursor=latest", expects: "events" });
    if (feedBefore.status === 401) throw new Error(tokenRefused);
    await play(this);
    const attempts = this.steps.filter((step) => step.intention);
    const counts = { operations: new Set(attempts.map((step) => step.intention)).size, attempts: attempts.length };
    if (feedBefore.verdict !== "success") return { ...counts, feedFailure: "No answer came from the server." };
    try {
      const events = await readEvents({ cursor: feedBefore.body.nextCursor });
      return { ...counts, effects: events.filter((event) => attempts.some((step) => step.key === event.idempotencyKey)).length };
    } catch (error) {
      return { ...counts, feedFailure: messageOf(error) };
    }
  }

  /**
   * Creates an order for the scenario to work on. It is not counted.
   * @param {{currency: string, status?: string}} order
   */
  prepare(order) {
    return call((shop) => shop.create(order, { key: this.#key("setup") }));
  }

  /**
   * @param {string} label
   * @param {Attempt} attempt
   */
  async send(label, { intention, path, body, key, trace, loseAnswer, heldUntil }) {
    const step = this.#begin(label, key, trace);
    Object.assign(step, { intention, revision: body.expectedRevision });
    await heldUntil;
    const answer = await attempt({ method: "POST", path, expects: "order", body: JSON.stringify(body), key: step.key, correlationId: step.correlationId });
    Object.assign(step, { end: performance.now(), answer: loseAnswer ? undefined : answer });
  }

  /**
   * @param {string} label
   * @param {string} key
   * @param {string} trace
   */
  async voidKey(label, key, trace) {
    const step = this.#begin(label, key, trace);
    step.answer = await attempt({ method: "POST", path: `api/requests/${step.key}/void`, expects: "request", correlationId: step.correlationId });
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
