// Searching lists, and filling maps on demand.

/**
 * Gives the numbers from `start` up to `end`, without `end`.
 * @param {number} start
 * @param {number} end
 */
export function range(start, end) {
  return Array.from({ length: Math.max(0, end - start) }, (_, index) => start + index);
}

/**
 * Counts the items that pass a test, in a list where all of those come first.
 * @template T
 * @param {ArrayLike<T>} list
 * @param {(item: T) => boolean} passes
 */
export function countLeading(list, passes) {
  let low = 0;
  let high = list.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(list[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * Gives the index of the first item with the highest score, or -1 in an empty list.
 * @template T
 * @param {T[]} list
 * @param {(item: T) => number} score
 */
export function indexOfHighest(list, score) {
  const scores = list.map(score);
  return scores.indexOf(Math.max(...scores));
}

/**
 * Gives a map's value for a key, which `make` supplies the first time.
 * @template K, V
 * @param {Map<K, V>} map
 * @param {K} key
 * @param {() => V} make
 * @returns {V}
 */
export function remembered(map, key, make) {
  let value = map.get(key);
  if (value === undefined) map.set(key, (value = make()));
  return value;
}
