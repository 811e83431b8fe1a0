/** @import { Run } from "./run.js" */

/** @param {number} quantity */
const order = (quantity) => ({ currency: "GBP", note: "Made in the lab", items: [{ sku: "MUG", name: "Stoneware mug", quantity, unitPrice: "6.50" }] });

const twoMugs = { intention: "Order two mugs", path: "api/orders", body: order(2) };

/** @type {{title: string, shows: string, scope?: string, play: (run: Run) => Promise<void>}[]} */
export const scenarios = [
  {
    title: "The answer is lost",
    shows: "A retry with the same key gets the first answer again, and makes no second order.",
    async play(run) {
      await run.send("Send the order", { ...twoMugs, key: "A", trace: "1", loseAnswer: true });
      await run.send("Retry, same key", { ...twoMugs, key: "A", trace: "2" });
    },
  },
  {
    title: "The mistake: a new key for a retry",
    shows: "A new key says that this is a new intention, so what was meant once is ordered twice.",
    async play(run) {
      await run.send("Send the order", { ...twoMugs, key: "A", trace: "1", loseAnswer: true });
      await run.send("Retry, new key", { ...twoMugs, key: "B", trace: "2" });
    },
  },
  {
    title: "Many copies at once",
    shows: "One copy claims the key and runs; the others get its answer.",
    async play(run) {
      await Promise.all(["1", "2", "3", "4", "5", "6"].map((trace) => run.send(`Copy ${trace}`, { ...twoMugs, key: "A", trace })));
    },
  },
  {
    title: "The same key with other input",
    shows: "A key is bound to its request, so a different one is refused rather than mistaken for a retry.",
    async play(run) {
      await run.send("Order two mugs", { ...twoMugs, key: "A", trace: "1" });
      await run.send("Order nine, same key", { ...twoMugs, intention: "Order nine mugs", body: order(9), key: "A", trace: "2" });
    },
  },
  {
    title: "A correlation ID decides nothing",
    shows: "The same correlation ID with a new key makes a new order; a new one with the same key replays.",
    async play(run) {
      await run.send("Send an order", { ...twoMugs, key: "A", trace: "1" });
      await run.send("Another, same trace", { ...twoMugs, intention: "Order two more", key: "B", trace: "1" });
      await run.send("Retry the first, new trace", { ...twoMugs, key: "A", trace: "2" });
    },
  },
  {
    title: "Two people act on one revision",
    shows: "Their keys differ, so only the revision can stop the second from acting on a version that is gone.",
    async play(run) {
      const { id, revision } = await run.prepare(order(2));
      const body = { expectedRevision: revision };
      await Promise.all([
        run.send("One confirms", { intention: "Confirm", path: `api/orders/${id}/confirm`, body, key: "A", trace: "1" }),
        run.send("The other cancels", { intention: "Cancel", path: `api/orders/${id}/cancel`, body, key: "B", trace: "2" }),
      ]);
    },
  },
  {
    title: "Delayed, voided, and then it arrives",
    shows: "Once a void is answered with 200, the request can no longer take effect, however late it comes.",
    async play(run) {
      const voided = Promise.resolve().then(() => run.voidKey("Give up: void the key", "A", "2"));
      await run.send("Send the order, delayed", { ...twoMugs, key: "A", trace: "1", heldUntil: voided });
    },
  },
  {
    title: "One refund is reported three times",
    shows: "Each report has a key of its own, so only the refund's reference can tell that they are one fact.",
    scope: "pay",
    async play(run) {
      const { id } = await run.prepare({ ...order(2), status: "confirmed" });
      const refund = { intention: "Record the refund", path: `api/orders/${id}/repay`, body: { amount: "6.50", reference: "refund-1" } };
      await run.send("The provider reports it", { ...refund, key: "A", trace: "1" });
      await run.send("Again, new key", { ...refund, key: "B", trace: "2" });
      await run.send("Days later, new key", { ...refund, key: "C", trace: "3" });
    },
  },
];
