import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { all, answerWith, folder, loseAnswer, loseRequest, mugs, newNetwork, root, token } from "./network.js";

test("every step reaches its route and the ledger", async (t) => {
  const { shop } = await newNetwork(t);
  let order = await shop.create({ ...mugs, id: "INV/1 #?" });
  assert.equal((await shop.edit(order, { shipping: "9.00" }, { preview: true })).total, "39.00");
  const oneMug = { lines: [{ line: 1, quantity: 1 }] };
  for (const [method, ...rest] of [
    ["edit", { note: "Gift" }], ["confirm"], ["cancel"], ["reopen"], ["amend", { note: "Fragile" }], ["adjust", { shipping: "5.00" }], ["ship", oneMug],
    ["amendShipment", 1, { carrier: "DHL" }], ["reverseShipment", 1], ["fulfill"], ["return", { refund: "10.00" }], ["reverseReturn", 1],
    ["pay", { amount: "35.00", reference: "ch_1" }], ["repay", { amount: "5.00" }], ["reversePayment", 2], ["erase"],
  ]) order = await shop[method](order, ...rest);
  // A webhook that comes twice has two keys, and one reference.
  assert.deepEqual(await shop.pay(order.id, { amount: "35.00", reference: "ch_1" }), order);

  assert.equal((await all(shop.events({ limit: 4 }))).map(({ type }) => type.replace("order.", "")).join(" "),
    "created updated confirmed cancelled reopened amended adjusted shipped amended shipment_reversed fulfilled returned return_reversed paid repaid payment_reversed erased");
  const [{ gross, paid }] = await shop.totals();
  assert.deepEqual([gross, paid, (await all(shop.ledger({ limit: 2 }))).length], ["35.00", "35.00", 9]);
  const { nextCursor } = await shop.ledgerPage({ limit: 8 });
  assert.equal((await shop.ledgerPage({ cursor: nextCursor })).entries.length, 1);
  assert.equal((await shop.get(order.id, { revision: 1 })).status, "draft");
  assert.match(await (await shop.export("ledger.csv")).text(), /INV\/1 #\?/);
});

test("a customer who is undefined by mistake does not list everybody", async (t) => {
  const { shop } = await newNetwork(t);
  await assert.rejects(all(shop.list({ customerId: undefined })), { code: "invalid_request" });
});

test("follow waits out an outage, and no cursor skips an event", async (t) => {
  const { hasty, direct, suffer } = await newNetwork(t);
  const ids = ["A", "B", "C", "D", "E"];
  for (const id of ids) await direct.create({ ...mugs, id });
  const follow = async (from) => {
    const [stop, seen] = [new AbortController(), []];
    for await (const { event, cursor } of hasty.follow({ cursor: from, limit: 2, signal: stop.signal })) {
      seen.push({ id: event.orderId, cursor });
      if (event.orderId === "E") stop.abort();
    }
    return seen;
  };
  suffer(loseRequest, answerWith(502), loseAnswer);
  const seen = await follow();
  assert.deepEqual(seen.map(({ id }) => id), ids);
  for (const [i, { cursor }] of seen.slice(0, 4).entries()) assert.ok((await follow(cursor)).length >= 4 - i);

  suffer(answerWith(410, '{"error":"cursor_expired","retryable":false,"resumeCursor":"here"}'));
  await assert.rejects(follow(), { name: "Refused", resumeCursor: "here" });
});

test("the packed client runs the manual's checkout, and has strict types", async (t) => {
  const { url, direct, suffer } = await newNetwork(t);
  const cwd = join(folder, "shop");
  const run = (...line) => execFileSync(line[0], line.slice(1), { cwd, encoding: "utf8" }).trim();
  mkdirSync(cwd);
  writeFileSync(join(cwd, "package.json"), '{"type":"module"}');
  run("npm", "install", "--offline", "--no-audit", "./" + run("npm", "pack", "--silent", fileURLToPath(new URL("clients/js", root))));

  writeFileSync(join(cwd, "checkout.js"), /```js\n(.*?)```/s.exec(readFileSync(new URL("docs/retrying.md", root), "utf8"))[1]);
  Object.assign(process.env, { ONCEWARD_URL: url, ONCEWARD_TOKEN: token });
  const { checkout, onRefundWebhook } = await import(pathToFileURL(join(cwd, "checkout.js")));
  assert.equal(await onRefundWebhook("1042", "10.00", "re_1"), 503);
  suffer(loseAnswer, loseRequest);
  const answers = await Promise.all([1, 2, 3].map(() => checkout("1042", mugs.items, "30.00", "ch_1").then(() => onRefundWebhook("1042", "10.00", "re_1"))));
  const { status, revision, paid } = await direct.get("1042");
  assert.deepEqual([answers, status, revision, paid], [[200, 200, 200], "confirmed", 5, "20.00"]);

  writeFileSync(join(cwd, "typed.ts"), `
    import { Onceward, Refused, type Order } from "onceward";
    const shop = new Onceward({ url: "http://127.0.0.1:8080" });
    const order: Order = await shop.confirm(await shop.create({ currency: "GBP" }, { key: "k" }));
    await shop.pay(order.id, { amount: "1.00", reference: "ch_1" }).catch((error) => error instanceof Refused && error.changed?.join());
    for await (const { event, cursor } of shop.follow()) console.log(event.orderId.length, cursor.length);
    // @ts-expect-error A decision needs the order that was reviewed.
    await shop.confirm(order.id);
    // @ts-expect-error A payment needs an amount.
    await shop.pay(order, {});
    await shop.steps(order, [{ step: "returns/1/reverse", reason: "Twice" }, { step: "repay", amount: "1.00" }]);
    // @ts-expect-error A payment has no refund.
    await shop.steps(order, [{ step: "pay", amount: "1.00", refund: "1.00" }]);
    // @ts-expect-error An erasure is a request of its own.
    await shop.create({ currency: "GBP", steps: [{ step: "erase" }] });`);
  for (const modules of [["--module", "nodenext"], ["--module", "es2022", "--moduleResolution", "node10"]]) {
    run(fileURLToPath(new URL("../node_modules/.bin/tsc", import.meta.url)), "--strict", "--noEmit", ...modules, "--target", "es2022", "typed.ts");
  }
});
