/** A small seeded generator (mulberry32), so that a seed is a whole history. */
export function randomOf(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  function next() {
    state = (state + 0x6d2b79f5) | 0;
    let bits = Math.imul(state ^ (state >>> 15), state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  }
  const int = (least, most) => least + Math.floor(next() * (most - least + 1));
  return {
    int,
    chance: (odds) => next() < odds,
    pick: (items) => items[int(0, items.length - 1)],
    some: (items, odds = 0.5) => items.filter(() => next() < odds),
    shuffle: (items) =>
      items
        .map((item) => ({ item, key: next() }))
        .sort((a, b) => a.key - b.key)
        .map(({ item }) => item),
  };
}
