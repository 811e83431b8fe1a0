// The part that retries. It sends the same request until an answer is final.

import { Refused, Unavailable } from "./errors.js";

/** @typedef {import("./api.js").components["schemas"]} Schemas */

/**
 * The members of any answer, success or problem.
 * @typedef {Partial<Schemas["StepAnswer"] & Schemas["OrderPage"] & Schemas["EventPage"] & Schemas["EntryPage"] & Schemas["Totals"]
 *   & Schemas["Caller"] & Schemas["Problem"]> & {file?: Blob}} Body
 */

/**
 * @typedef {object} Request
 * @property {string} method
 * @property {string} path Relative to the server's URL, such as "api/orders".
 * @property {keyof Body} expects The member by which a success is known to be Onceward's.
 * @property {string} [body]
 * @property {string} [key]
 * @property {string} [correlationId]
 * @property {AbortSignal} [signal]
 * @property {number} [waitsMs] How long the server may hold it on purpose.
 */

/**
 * @typedef {object} Answer
 * @property {"success" | "refusal" | "misdirected" | "unknown"} verdict "misdirected" never reached the key or the order.
 * @property {number} status 0 if no whole answer came.
 * @property {Body} body Unless it is a success, it has `error` and `detail`.
 * @property {boolean} replayed
 * @property {number} retryAfterMs
 * @property {unknown} [cause] Why no answer came.
 */

const attemptMs = 30_000;
const [firstPauseMs, longestPauseMs] = [100, 5000];

export class Transport {
  #url;
  #token;

  /**
   * @param {string | URL} url
   * @param {string} token
   */
  constructor(url, token) {
    const parsed = URL.canParse(url) ? new URL(url) : undefined;
    if (!parsed || !/^https?:$/.test(parsed.protocol) || parsed.username || parsed.password || parsed.search) {
      throw new TypeError("The url must be like http://127.0.0.1:8080, with no password and no query.");
    }
    // fetch would put a bad token in its own error.
    if (!/^[!-~]*$/.test(token.trim())) throw new TypeError("The token holds a space or another character that no token has.");
    parsed.pathname = parsed.pathname.replace(/\/*$/, "/");
    this.#url = parsed;
    this.#token = token.trim();
  }

  /**
   * Returns a success, or throws Refused or Unavailable.
   * @param {Request} request
   * @param {number} patienceMs 0 makes one attempt.
   * @param {boolean} [inDoubt] An earlier attempt's outcome is unknown.
   */
  async send(request, patienceMs, inDoubt = false) {
    checkCorrelationId(request.correlationId);
    const giveUpAt = Date.now() + patienceMs;
    for (let pauseMs = firstPauseMs; ; pauseMs = Math.min(2 * pauseMs, longestPauseMs)) {
      const timeLeftMs = patienceMs === 0 ? Infinity : Math.max(1000, giveUpAt - Date.now());
      const answer = await this.attempt(request, Math.min(attemptMs, timeLeftMs));
      const { error = "", detail = "" } = answer.body;
      if (answer.verdict === "success") return answer;
      // A 401, or a 404 for the route, says nothing of an earlier attempt. So it is final only if there was none.
      if (answer.verdict === "refusal" || answer.verdict === "misdirected" && !inDoubt) throw new Refused(answer.status, { ...answer.body, error, detail });
      request.signal?.throwIfAborted();
      if (answer.status === 401 || answer.status === 403) throw new Unavailable(detail, { cause: new Refused(answer.status, { error, detail }) });

      // The jitter keeps callers from all coming back at once.
      const waitMs = answer.retryAfterMs + pauseMs * (1 + Math.random()) / 2;
      if (Date.now() + waitMs > giveUpAt) throw new Unavailable(detail, { cause: answer.cause });
      await sleep(waitMs, request.signal);
      inDoubt = true;
    }
  }

  /**
   * Sends a request once. It never throws.
   * @param {Request} request
   * @param {number} [timeoutMs]
   * @returns {Promise<Answer>}
   */
  async attempt({ method, path, expects, body, key, correlationId, signal, waitsMs = 0 }, timeoutMs = attemptMs) {
    const ended = new AbortController();
    const end = () => ended.abort();
    const timer = setTimeout(end, timeoutMs + waitsMs);
    signal?.addEventListener("abort", end);
    try {
      signal?.throwIfAborted();
      const headers = Object.entries({
        Authorization: this.#token && `Bearer ${this.#token}`, "Content-Type": body && "application/json", "Idempotency-Key": key, "X-Correlation-ID": correlationId,
      }).flatMap(([name, value]) => value ? [/** @type {[string, string]} */ ([name, value])] : []);
      // A redirect could turn a write into a read.
      const response = await fetch(new URL(path, this.#url), { method, headers, body, redirect: "manual", signal: ended.signal });
      if (expects === "file" && response.ok && response.headers.has("Content-Disposition")) {
        clearTimeout(timer); // An export may take any time.
        return judge(response, { file: await response.blob() }, expects);
      }
      return judge(response, parse(await response.text()), expects);
    } catch (cause) {
      const detail = `No answer came from the server${codeOf(cause)}.`;
      return { verdict: "unknown", status: 0, body: { error: "no_answer", detail }, replayed: false, retryAfterMs: 0, cause };
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", end);
    }
  }
}

/** @param {string | undefined} id fetch would throw on each attempt, which looks like a lost answer. */
export function checkCorrelationId(id) {
  if (/[^\t -~\x80-\xff]/.test(id ?? "")) throw new TypeError("correlationId holds a character that no header can. Use printable ASCII.");
}

/** @param {unknown} error Node.js gives the system's code, such as ECONNREFUSED, in the cause of fetch's error. */
function codeOf(error) {
  const cause = error instanceof Error ? error.cause : undefined;
  return cause instanceof Error && "code" in cause ? ` (${cause.code})` : "";
}

const [moved, tooLong] = ["The server has moved: use its new URL.", "A proxy finds the URL or the headers too long: shorten them, or raise its limit."];

/** @type {Record<number, string>} What a proxy means by the answers that it gives without passing a request on. */
const turnedAway = { 301: moved, 307: moved, 308: moved, 413: "A proxy finds the body too large: raise its limit to 2 MiB.", 414: tooLong, 431: tooLong };

/**
 * @param {Response} response
 * @param {Body} body
 * @param {keyof Body} expects
 * @returns {Answer}
 */
function judge({ ok, status, headers }, body, expects) {
  const answer = { status, body, replayed: headers.has("Idempotent-Replayed"), retryAfterMs: retryAfterMs(headers.get("Retry-After") ?? "") };
  if (ok && body[expects] !== undefined) return { ...answer, verdict: "success" };

  const isOnceward = !ok && typeof body.error === "string" && typeof body.retryable === "boolean";
  if (!isOnceward) answer.body = { error: "foreign_answer", detail: `The answer was ${status}, and was not Onceward's. ${turnedAway[status] ?? "Check the URL, and any proxy."}` };
  if (!isOnceward && status in turnedAway) return { ...answer, verdict: "misdirected" };
  if ([401, 403, 405].includes(status) || status === 404 && (!isOnceward || body.error === "not_found")) return { ...answer, verdict: "misdirected" };
  return { ...answer, verdict: isOnceward && !body.retryable && status < 500 ? "refusal" : "unknown" };
}

/**
 * @param {string} text
 * @returns {Body}
 */
function parse(text) {
  try {
    return JSON.parse(text) ?? {};
  } catch {
    return {};
  }
}

/** @param {string} header Seconds, or a date. */
function retryAfterMs(header) {
  if (/^\d+$/.test(header)) return 1000 * Number(header);
  const date = header.endsWith("GMT") ? header : `${header} GMT`; // The form of asctime is in UTC, and does not say so.
  return Math.max(0, Date.parse(date) - Date.now()) || 0;
}

/**
 * @param {number} ms
 * @param {AbortSignal} [signal]
 * @returns {Promise<void>} It ends early if the signal is aborted.
 */
function sleep(ms, signal) {
  const longestTimerMs = 2 ** 31 - 1;
  return new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, Math.min(ms, longestTimerMs));
    signal?.addEventListener("abort", wake);
  });
}
