// Pairs the rows of two versions by what they are, wherever they stand.

/** @import { Row, Texts } from "./values.js" */

/**
 * Tells one product, or one metadata name, from another.
 * @param {Texts} cells
 */
export const subjectOf = (cells) => cells.sku || cells.name;

/** @param {Texts} cells */
const whole = (cells) => JSON.stringify(cells);

/** @param {Texts} cells */
const subjectAndPrice = (cells) => JSON.stringify([subjectOf(cells), cells.unitPrice]);

/**
 * Maps each new row to the old one that it was. A row that was added is not in
 * the map. Of several rows with one subject, the most alike are paired first.
 * @param {Row[]} before
 * @param {Row[]} after
 */
export function pairRows(before, after) {
  /** @type {Map<Row, Row>} */
  const origins = new Map();
  const [old, now] = [[...before], [...after]];
  // Equal rows at the end are paired first, so that removing one of two equal rows does not seem to move the other.
  while (old.length > 0 && now.length > 0 && whole(old[old.length - 1].cells) === whole(now[now.length - 1].cells)) {
    origins.set(now.splice(-1)[0], old.splice(-1)[0]);
  }
  const unpaired = new Set(old);
  for (const identify of [whole, subjectAndPrice, subjectOf]) {
    const candidates = Map.groupBy(unpaired, ({ cells }) => identify(cells));
    for (const row of now.filter((row) => !origins.has(row))) {
      const origin = candidates.get(identify(row.cells))?.shift();
      if (!origin) continue;
      origins.set(row, origin);
      unpaired.delete(origin);
    }
  }
  return origins;
}
