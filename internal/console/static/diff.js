/**
 * A line's index in the old list and in the new one. An added line has no
 * `before`, and a removed one has no `after`.
 * @typedef {{before?: number, after?: number}} Pair
 */

/**
 * Pairs every old line with what it became, in order. As many lines as possible
 * are paired with equal ones: the lists' longest common subsequence.
 * @param {string[]} before
 * @param {string[]} after
 * @returns {Pair[]}
 */
export function pairLines(before, after) {
  const pairs = [];
  let [b, a] = [0, 0];
  // Pairing the equal lines at the start first keeps the table small, and most often empty.
  while (b < before.length && before[b] === after[a]) pairs.push({ before: b++, after: a++ });
  const common = commonLengths(before, after, b);

  while (b < before.length || a < after.length) {
    const bothLeft = b < before.length && a < after.length;
    if (bothLeft && (before[b] === after[a] || common(b + 1, a + 1) === common(b, a))) pairs.push({ before: b++, after: a++ });
    else if (a === after.length || bothLeft && common(b + 1, a) >= common(b, a + 1)) pairs.push({ before: b++ });
    else pairs.push({ after: a++ });
  }
  return pairs;
}

/**
 * Returns a function that tells how many lines the lists have in common from two indexes on.
 * @param {string[]} before
 * @param {string[]} after
 * @param {number} start The least index that it is asked about.
 */
function commonLengths(before, after, start) {
  // Numbers compare much sooner than texts.
  const numbers = new Map([...before, ...after].map((line, i) => [line, i]));
  const [old, now] = [before, after].map((lines) => lines.slice(start).map((line) => numbers.get(line)));

  const lengths = Array.from({ length: old.length + 1 }, () => new Uint16Array(now.length + 1));
  for (let b = old.length - 1; b >= 0; b--) {
    for (let a = now.length - 1; a >= 0; a--) {
      lengths[b][a] = old[b] === now[a] ? lengths[b + 1][a + 1] + 1 : Math.max(lengths[b + 1][a], lengths[b][a + 1]);
    }
  }
  return (/** @type {number} */ b, /** @type {number} */ a) => lengths[b - start][a - start];
}
