import assert from "node:assert/strict";
import { test } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { loseAnswer, mugs, newNetwork, token } from "./network.js";

test("the protocol's own client records a payment once through a lost answer", async (t) => {
  const { url, direct, suffer } = await newNetwork(t);
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StreamableHTTPClientTransport(new URL(`${url}/mcp`), { requestInit: { headers: { Authorization: `Bearer ${token}` } } }));
  t.after(() => client.close());
  assert.equal((await client.listTools()).tools.length, 20);
  const call = async (name, given) => (await client.callTool({ name, arguments: given })).structuredContent;
  const pay = ({ id, revision, updatedAt }, reference) => call("record_payment", { id, expectedRevision: revision, expectedUpdatedAt: updatedAt, amount: "30.00", reference });

  const { order } = await call("create_order", { ...mugs, id: "A" });
  suffer(loseAnswer);
  await assert.rejects(pay(order, "ch_1"));
  const retried = await pay(order, "ch_1");
  assert.deepEqual([retried.replayed, (await pay(retried.order, "ch_1")).replayed, (await pay(retried.order, "ch_2")).error], [true, true, "possible_duplicate"]);
  assert.equal((await direct.get("A")).paid, "30.00");
});
