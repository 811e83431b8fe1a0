// A real server, and a proxy before it that can go wrong.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { Onceward } from "../onceward.js";

export const root = new URL("../../../", import.meta.url);
export const folder = mkdtempSync(join(tmpdir(), "onceward-js-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

const binary = join(folder, "server");
const tokens = join(folder, "tokens");
execFileSync("go", ["build", "-o", binary, "./cmd/server"], { cwd: root, env: { ...process.env, CGO_ENABLED: "0" } });
export const token = execFileSync(binary, ["token", "-file", tokens, "-owner", "shop", "-scope", "write,ship,pay,erase"], { encoding: "utf8", stdio: "pipe" }).trim();

// A fault stands between the client and the server for one request.
export const loseRequest = (response) => response.destroy();
export const loseAnswer = (response, forward) => forward().then(() => response.destroy());
export const answerWith = (status, body = "", headers = {}) => (response, forward) => forward().then(() => response.writeHead(status, headers).end(body));
const pass = (response, forward) => forward().then(({ status, headers, body }) => response.writeHead(status, headers).end(body));

export async function newNetwork(t) {
  const server = spawn(binary, ["-addr=127.0.0.1:0", "-store=memory", "-log-level=warn", "-tokens", tokens]);
  const [address] = /http:\/\/\S+/.exec(await once(server.stderr, "data"));
  let faults = [];
  const keys = [];
  const proxy = createServer((request, response) => {
    keys.push(request.headers["idempotency-key"]);
    const forward = async () => {
      const body = request.method === "GET" ? undefined : await buffer(request);
      const answer = await fetch(address + request.url, { method: request.method, headers: request.headers, body });
      return { status: answer.status, headers: Object.fromEntries(answer.headers), body: await buffer(answer.body) };
    };
    Promise.resolve((faults.shift() ?? pass)(response, forward)).catch(() => response.destroy());
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  t.after(() => {
    server.kill("SIGKILL");
    proxy.close().closeAllConnections();
  });

  const url = `http://127.0.0.1:${proxy.address().port}`;
  const direct = new Onceward({ url: address, token });
  return {
    url, keys, direct, shop: new Onceward({ url, token }), hasty: new Onceward({ url, token, patienceMs: 0 }),
    countOrders: async () => (await all(direct.list({ limit: 2 }))).length,
    /** Gives the next requests a fault each, and starts a new list of keys. */
    suffer(...next) {
      faults = next;
      keys.length = 0;
    },
  };
}

export async function all(iterable) {
  const found = [];
  for await (const item of iterable) found.push(item);
  return found;
}

export const mugs = { currency: "GBP", items: [{ sku: "MUG", quantity: 3, unitPrice: "10.00" }] };
