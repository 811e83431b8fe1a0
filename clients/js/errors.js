/** @import { Intention } from "./intention.js" */
/** @typedef {import("./api.js").components["schemas"]["Problem"]} Problem */

/** The server's final answer is no. This attempt changed nothing. */
export class Refused extends Error {
  name = "Refused";

  /**
   * For a stale revision, the names of the members that differ from the reviewed order.
   * @type {string[] | undefined}
   */
  changed;

  /**
   * @param {number} status
   * @param {Pick<Problem, "error" | "detail"> & Partial<Problem>} problem
   */
  constructor(status, problem) {
    super(problem.detail);
    /** What to branch on, such as "order_changed". */
    this.code = problem.error;
    this.status = status;
    /** Each has a `code` if the server asks a question. */
    this.errors = problem.errors ?? [];
    /** In a list of steps, the index of the one that was refused. */
    this.step = problem.step;
    /** The order as it is now, in a conflict. */
    this.order = problem.order;
    /** In "cursor_expired", where to go on from. If it is undefined, go on from the start. */
    this.resumeCursor = problem.resumeCursor;
    this.problem = problem;
  }
}

/** No final answer came in time. A read that fails so has changed nothing. */
export class Unavailable extends Error {
  name = "Unavailable";
}

/** A write may or may not have taken effect. Pass its intention to `resume` or `giveUp`, in any process. */
export class OutcomeUnknown extends Error {
  name = "OutcomeUnknown";

  /**
   * @param {Intention} intention
   * @param {unknown} cause
   */
  constructor(intention, cause) {
    super(`The outcome of ${intention.method} ${intention.path} is unknown. ${cause instanceof Error ? cause.message : "It was cancelled."}`, { cause });
    this.intention = intention;
  }
}
