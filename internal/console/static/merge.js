// Joins what the person typed with what someone else has changed meanwhile.

/** @import { Row, Texts, Values } from "./values.js" */
import { pairRows } from "./changes.js";
import { fullLabel, rowNouns } from "./labels.js";
import { same } from "./values.js";

/**
 * Keeps the changes of both. Where both changed one thing, the person's stands, and it is named in clashes.
 * @param {Values} base What both began from.
 * @param {Values} mine
 * @param {Values} theirs
 * @returns {{values: Values, clashes: string[]}}
 */
export function merge(base, mine, theirs) {
  /** @type {Set<string>} */
  const clashes = new Set();
  /** @param {"items" | "metadata"} member */
  const rows = (member) => mergeRows(base[member], mine[member], theirs[member], (index) => clashes.add(`${rowNouns[member]} ${index + 1}`));
  const fields = mergeTexts(base.fields, mine.fields, theirs.fields, (pointer) => clashes.add(fullLabel(pointer)));
  return { values: { fields, items: rows("items"), metadata: rows("metadata") }, clashes: [...clashes] };
}

/**
 * @param {Texts} base
 * @param {Texts} mine
 * @param {Texts} theirs
 * @param {(name: string) => void} clash
 */
function mergeTexts(base, mine, theirs, clash) {
  return Object.fromEntries(Object.entries(theirs).map(([name, theirText]) => {
    if (mine[name] === base[name]) return [name, theirText];
    if (theirText !== base[name] && theirText !== mine[name]) clash(name);
    return [name, mine[name]];
  }));
}

/**
 * @param {Row[]} base
 * @param {Row[]} mine A row that came from the base still has its key, which is its index there.
 * @param {Row[]} theirs
 * @param {(baseIndex: number) => void} clash
 * @returns {Row[]}
 */
function mergeRows(base, mine, theirs, clash) {
  const myCells = new Map(mine.map(({ key, cells }) => [key, cells]));
  /** @type {Row[]} */
  const merged = [];
  let unusedKey = theirs.length;

  for (const { before = -1, after = -1 } of pairRows(base, theirs)) {
    const [original, typed, their] = [base[before]?.cells, myCells.get(before), theirs[after]];
    if (!original || same(typed, original)) { // The person has not touched it.
      if (their) merged.push(their);
    } else if (their && subjectOf(their.cells) === subjectOf(original)) {
      if (typed) merged.push({ key: their.key, cells: mergeTexts(original, typed, their.cells, () => clash(before)) });
      else if (!same(their.cells, original)) clash(before);
    } else { // They removed it, or put another in its place.
      if (typed) {
        clash(before);
        merged.push({ key: unusedKey++, cells: typed });
      }
      if (their) merged.push(their);
    }
  }
  const added = mine.filter(({ key }) => key >= base.length);
  return [...merged, ...added.map(({ cells }) => ({ key: unusedKey++, cells }))];
}

/**
 * Tells one product, or one metadata name, from another.
 * @param {Texts} cells
 */
const subjectOf = (cells) => cells.sku || cells.name;
