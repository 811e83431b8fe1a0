import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:net";
import { test } from "node:test";
import { Onceward } from "../onceward.js";
import { all, answerWith, loseAnswer, mugs, newNetwork } from "./network.js";

process.env.TZ = "Asia/Tokyo"; // A time that is read as local is then nine hours early.

test("a value that would change on its way is refused with its place, and nothing is sent", async (t) => {
  const { shop, direct, keys } = await newNetwork(t);
  const order = await direct.create({ ...mugs, id: "A" });
  const [tooLarge, loop] = [2 ** 53, {}];
  loop.self = loop;
  for (const [place, send] of [
    ["/reference", () => shop.pay("A", { amount: "1", reference: tooLarge })],
    ["/steps/0/amount", () => shop.steps("A", [{ step: "pay", amount: Infinity }])],
    ["/shipping", () => shop.create({ ...mugs, shipping: NaN })],
    ["/placedAt", () => shop.create({ ...mugs, placedAt: new Date("soon") })],
    ["/items/1", () => shop.create({ ...mugs, items: [mugs.items[0], undefined] })],
    ["/metadata", () => shop.create({ ...mugs, metadata: new Map([["a", "b"]]) })],
    ["/metadata/self", () => shop.create({ ...mugs, metadata: loop })],
    ["/discount", () => shop.create({ ...mugs, discount: () => 1 })],
    ["/note", () => shop.create({ ...mugs, note: "🎁".slice(0, 1) })],
    ["The body", () => shop.confirm(order, Promise.resolve({ at: "2026-01-01" }))],
    ["/expectedRevision", () => shop.confirm(order, { expectedRevision: 7 })],
    ["key", () => shop.create(mugs, { key: undefined })],
    ["key", () => shop.create(mugs, { key: "" })],
    ["requestId", () => shop.create({ ...mugs, requestId: null })],
    ["requestId", () => shop.create({ ...mugs, requestId: "one" }, { key: "other" })],
    ["correlationId", () => shop.create(mugs, { correlationId: "two\nlines" })],
    ["correlationId", () => shop.get("A", { correlationId: "注文" })],
    ["ID", () => shop.get(tooLarge)],
    ["customerId", () => all(shop.list({ customerId: tooLarge }))],
    ["no key", () => shop.giveUp({ method: "POST", path: "api/orders", body: "{}" })],
  ]) await assert.rejects(send, (error) => error instanceof TypeError && error.message.includes(place), place);
  assert.deepEqual(keys, []);
});

test("a BigInt, a date and a numeric ID arrive as they are", async (t) => {
  const { shop } = await newNetwork(t);
  await shop.create({ ...mugs, id: 5001, note: undefined, placedAt: new Date(Date.UTC(2026, 0, 2)) });
  await shop.pay(5001, { amount: "1", reference: 9007199254740992n });
  const { payments, placedAt } = await shop.pay(5001n, { amount: "1", reference: 9007199254740993n });
  assert.deepEqual([payments.map(({ reference }) => reference), placedAt], [["9007199254740992", "9007199254740993"], "2026-01-02T00:00:00.000000Z"]);
});

test("a refusal has its step and its questions' codes", async (t) => {
  const { shop } = await newNetwork(t);
  const error = await shop.create({ ...mugs, steps: [{ step: "confirm" }, { step: "adjust", calculateTax: "added" }] }).catch((error) => error);
  assert.deepEqual([error.step, error.errors[0].code], [1, "rate_needed"]);
});

test("a proxy's final answer fails at once, unless an attempt is in doubt", async (t) => {
  const { shop, suffer, keys } = await newNetwork(t);
  for (const [status, message] of [[413, /too large/], [308, /new URL/]]) {
    suffer((response) => response.writeHead(status, { Location: "/elsewhere" }).end());
    await assert.rejects(shop.create(mugs), { name: "Refused", status, message });
    assert.equal(keys.length, 1);
  }
  suffer(loseAnswer, answerWith(413));
  await shop.create(mugs);
});

test("a refused connection keeps its cause", async () => {
  const listener = createServer();
  await once(listener.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${listener.address().port}`;
  await once(listener.close(), "close");
  const error = await new Onceward({ url, patienceMs: 0 }).get("A").catch((error) => error);
  assert.match(error.message, /ECONNREFUSED/);
  assert.equal(error.cause.cause.code, "ECONNREFUSED");
});

test("a Retry-After in the form of asctime is in UTC", async (t) => {
  const { url, suffer, keys } = await newNetwork(t);
  const [day, date, month, year, time] = new Date(Date.now() + 3_600_000).toUTCString().replace(",", "").split(" ");
  suffer(answerWith(503, "", { "Retry-After": `${day} ${month} ${date} ${time} ${year}` }));
  await assert.rejects(new Onceward({ url }).create(mugs), { name: "OutcomeUnknown" }); // An hour is past its patience.
  assert.equal(keys.length, 1);
});

test("an intention with signed checksums, or with another kind, can be resumed", async (t) => {
  const { direct } = await newNetwork(t);
  let stored;
  const order = await direct.create({ ...mugs, id: "A" });
  await direct.confirm(order, { beforeSend: (intention) => Promise.reject(stored = intention) }).catch(() => {});
  await direct.edit(order, { note: "Ring" });
  const changed = (checksum) => direct.resume({ ...stored, reviewed: Object.fromEntries(Object.entries(stored.reviewed).map(([name, sum]) => [name, checksum(sum)])) })
    .catch((error) => [error.code, error.changed]);
  assert.deepEqual([await changed((sum) => sum | 0), await changed((sum) => sum + 1)], [["order_changed", ["note"]], ["order_changed", undefined]]);
});
