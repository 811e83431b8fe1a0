// Joins what the person typed with what someone else has changed meanwhile.

/** @import { Row, Texts, Values } from "./values.js" */
import { pairRows, subjectOf } from "./diff.js";
import { fullLabel, specOf } from "./labels.js";
import { filled, same } from "./values.js";

/**
 * Keeps the changes of both. Where both changed one thing, the person's stands, and it is named in clashes.
 * @param {Values} base What both began from.
 * @param {Values} mine
 * @param {Values} theirs
 * @returns {{values: Values, clashes: string[]}}
 */
export function merge(base, mine, theirs) {
  /** @type {string[]} */
  const clashes = [];
  const fields = mergeTexts(base.fields, mine.fields, theirs.fields, (pointer) => clashes.push(fullLabel(pointer)));
  const [items, metadata] = /** @type {const} */ (["items", "metadata"]).map((member) =>
    mergeRows(member, base[member], filled(mine[member]), theirs[member], clashes));
  return { values: { fields, items, metadata }, clashes };
}

/**
 * Reports whether the lines of three versions can be paired beyond doubt. Lines have no IDs, so only their product can pair them.
 * @param {Row[]} base
 * @param {Row[]} mine
 * @param {Row[]} theirs
 */
export function canPair(base, mine, theirs) {
  if (haveSameCells(base, mine) || haveSameCells(base, theirs)) return true;
  const [was, my, their] = [base, mine, theirs].map((rows) => new Map(rows.map(({ cells }) => [subjectOf(cells), cells])));
  if (was.size < base.length || my.size < mine.length || their.size < theirs.length) return false;

  // If one of them dropped a product and added another, that may be the same line renamed. It matters if the other has touched that line.
  /** @type {(one: Map<string, Texts>, other: Map<string, Texts>) => boolean} */
  const mayHaveRenamed = (one, other) => [...one.keys()].some((subject) => !was.has(subject)) &&
    [...was].some(([subject, cells]) => !one.has(subject) && !same(cells, other.get(subject)));
  return !mayHaveRenamed(my, their) && !mayHaveRenamed(their, my);
}

/**
 * @param {Row[]} a
 * @param {Row[]} b
 */
function haveSameCells(a, b) {
  return same(a.map(({ cells }) => cells), b.map(({ cells }) => cells));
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
 * The rows come in their order, and then those that only the person has.
 * @param {"items" | "metadata"} member
 * @param {Row[]} base
 * @param {Row[]} mine A row that came from the base still has its key, which is its index there.
 * @param {Row[]} theirs
 * @param {string[]} clashes
 */
function mergeRows(member, base, mine, theirs, clashes) {
  if (haveSameCells(base, mine)) return structuredClone(theirs);
  if (haveSameCells(base, theirs)) return mine;

  // A row that the person gave another subject is a removal and an addition.
  const kept = new Map(mine.filter(({ key, cells }) => base[key] && subjectOf(base[key].cells) === subjectOf(cells)).map((row) => [base[row.key], row]));
  const added = mine.filter((row) => kept.get(base[row.key]) !== row);
  const origins = pairRows(base, theirs);
  const addedByBoth = pairRows(added, theirs.filter((row) => !origins.has(row)));

  /** @type {Row[]} */
  const merged = [];
  for (const row of theirs) {
    const [subject, origin, twin] = [subjectOf(row.cells), origins.get(row), addedByBoth.get(row)];
    const typed = origin && kept.get(origin);
    if (origin && typed) {
      const cells = mergeTexts(origin.cells, typed.cells, row.cells, (name) => clashes.push(`${subject}, ${specOf(`/${member}/*/${name}`)?.label}`));
      merged.push({ key: row.key, cells });
    } else if (origin) {
      if (!same(origin.cells, row.cells)) clashes.push(`${subject}, which they changed and you removed`);
    } else {
      if (twin) clashes.push(`${subject}, which you both added`);
      merged.push({ key: row.key, cells: (twin ?? row).cells });
    }
  }

  const paired = new Set([...origins.values(), ...addedByBoth.values()]);
  const restored = [...kept].filter(([origin, row]) => !paired.has(origin) && !same(origin.cells, row.cells)).map(([, row]) => row);
  for (const { cells } of restored) clashes.push(`${subjectOf(cells)}, which they removed and you changed`);
  const onlyMine = [...restored, ...added.filter((row) => !paired.has(row))];
  return [...merged, ...onlyMine.map(({ cells }, i) => ({ key: theirs.length + i, cells }))];
}
