import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "node:util";
import { Onceward, OutcomeUnknown, Refused } from "../onceward.js";
import { answerWith, loseAnswer, loseRequest, mugs, newNetwork, token } from "./network.js";

test("a write takes effect once through every kind of loss", async (t) => {
  const { shop, suffer, keys, countOrders } = await newNetwork(t);
  suffer(loseRequest, loseAnswer, answerWith(502, "<h1>Bad Gateway</h1>"), answerWith(200, '{"signIn":true}'), answerWith(404, "no backend"),
    answerWith(409, '{"error":"request_in_progress","retryable":true}'));
  let replayed = false;
  await shop.create(mugs, { onReplay: () => { replayed = true; } });
  assert.deepEqual([keys.length, new Set(keys).size, replayed, await countOrders()], [7, 1, true, 1]);
});

test("a retry never comes before Retry-After", async (t) => {
  const { shop, suffer } = await newNetwork(t);
  suffer(answerWith(503, "", { "Retry-After": "1" }));
  const start = Date.now();
  await shop.create(mugs);
  assert.ok(Date.now() - start >= 1000);
});

test("a stale step is refused with what changed, and is not sent again", async (t) => {
  const { shop, direct, keys } = await newNetwork(t);
  const reviewed = await direct.create(mugs);
  await direct.edit(reviewed, { shipping: "4.00", note: "By Friday" });
  const error = await shop.confirm(reviewed).catch((error) => error);
  assert.ok(error instanceof Refused);
  assert.deepEqual([error.code, error.changed.sort(), error.order.status, keys.length], ["order_changed", ["note", "shipping", "total"], "draft", 1]);
});

test("another process settles a doubt, either way", async (t) => {
  const { hasty, direct, suffer, countOrders } = await newNetwork(t);
  const doubt = async (fault) => {
    suffer(fault);
    const error = await hasty.create(mugs).catch((error) => error);
    assert.ok(error instanceof OutcomeUnknown);
    assert.ok(!inspect([error, hasty], { depth: null, showHidden: true }).includes(token));
    return JSON.parse(JSON.stringify(error.intention));
  };
  await direct.resume(await doubt(loseAnswer));
  await direct.resume(await doubt(loseRequest));
  assert.equal((await direct.giveUp(await doubt(loseAnswer))).total, "30.00");
  const lost = await doubt(loseRequest);
  assert.equal(await direct.giveUp(lost), null);
  await assert.rejects(direct.resume(lost), { code: "request_voided" });
  assert.equal(await countOrders(), 3);

  const anothers = await doubt(loseRequest);
  await direct.create({ currency: "EUR" }, { key: anothers.key });
  await assert.rejects(direct.giveUp(anothers), { code: "request_key_reused" });
});

test("a wrong token or URL fails at once, unless an attempt is in doubt", async (t) => {
  const { url, shop, suffer, keys } = await newNetwork(t);
  for (const bad of [undefined, "localhost:8080", "ftp://host", "http://user:secret@host"]) assert.throws(() => new Onceward({ url: bad }), /must be like/);
  await assert.rejects(new Onceward({ url, token: "wrong" }).create(mugs), { name: "Refused", status: 401 });
  await assert.rejects(new Onceward({ url: `${url}/v2`, token }).create(mugs), { name: "Refused", status: 404 });
  assert.equal(keys.length, 2);

  suffer(loseAnswer, answerWith(401));
  await assert.rejects(shop.create(mugs), OutcomeUnknown);
});

test("cancelling a write in flight gives the intention that was stored", async (t) => {
  const { shop, suffer, keys, countOrders } = await newNetwork(t);
  await assert.rejects(shop.create(mugs, { beforeSend: () => Promise.reject(new Error("disk full")) }), /disk full/);
  assert.equal(keys.length, 0);

  const stop = new AbortController();
  suffer((_response, forward) => forward().then(() => stop.abort()));
  let stored;
  const error = await shop.create(mugs, { signal: stop.signal, beforeSend: (intention) => { stored = intention; } }).catch((error) => error);
  assert.deepEqual([error.name, error.intention], ["OutcomeUnknown", stored]);
  await shop.resume(stored);
  assert.equal(await countOrders(), 1);
});

test("what a later server adds breaks nothing", async (t) => {
  const { shop, suffer } = await newNetwork(t);
  suffer(answerWith(201, '{"order":{"id":"A","status":"on_hold","giftWrap":true},"hint":1}'), answerWith(423, '{"error":"order_locked","retryable":false}'));
  assert.equal((await shop.create(mugs)).status, "on_hold");
  await assert.rejects(shop.create(mugs), { name: "Refused", code: "order_locked" });
});
