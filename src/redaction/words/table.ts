// Many lists of words as one hash table in bytes, which is searched where it lies, with no parsing.
//
// The bytes are the count of buckets, the offset at which each bucket starts and that at which the
// last one ends, and then the entries. An entry is a bit for each list that holds the word, the
// word's length, and its UTF-16 code units.

/** In the order of their bits, of which there are 16. */
export const LISTS = [
  "frequent",
  "everyday",
  "english",
  "rareEnglish",
  "company",
  "technical",
  "givenName",
  "surname",
  "englishGivenName",
  "englishSurname",
  "listedName",
  "calendar",
  "place",
  "town",
] as const;

export type List = (typeof LISTS)[number];

const WORDS_A_BUCKET = 2;

const bitOf = (list: List): number => 1 << LISTS.indexOf(list);

/** FNV-1a. */
function bucketOf(word: string, buckets: number): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < word.length; i++) hash = Math.imul(hash ^ word.charCodeAt(i), 0x01000193);
  return (hash >>> 1) % buckets;
}

export function encodeTable(lists: Record<List, string[]>): Buffer {
  const bits = new Map<string, number>();
  for (const list of LISTS) {
    for (const word of lists[list]) bits.set(word, (bits.get(word) ?? 0) | bitOf(list));
  }
  const count = Math.ceil(bits.size / WORDS_A_BUCKET);
  const buckets = Array<string>(count).fill("");
  for (const [word, held] of bits) {
    buckets[bucketOf(word, count)] += String.fromCharCode(held, word.length) + word;
  }

  const index = Buffer.alloc(4 * (count + 2));
  index.writeUInt32LE(count);
  let offset = index.length;
  for (const [bucket, entries] of [...buckets, ""].entries()) {
    index.writeUInt32LE(offset, 4 + 4 * bucket);
    offset += 2 * entries.length;
  }
  return Buffer.concat([index, Buffer.from(buckets.join(""), "utf16le")]);
}

/** Returns, for any list, the test of whether it holds a word. */
export function openTable(bytes: Uint8Array): (list: List) => (word: string) => boolean {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const buckets = view.getUint32(0, true);

  function isSpelledAt(offset: number, word: string): boolean {
    for (let i = 0; i < word.length; i++) {
      if (view.getUint16(offset + 2 * i, true) !== word.charCodeAt(i)) return false;
    }
    return true;
  }

  function bitsOf(word: string): number {
    const slot = 4 + 4 * bucketOf(word, buckets);
    const end = view.getUint32(slot + 4, true);
    for (let entry = view.getUint32(slot, true); entry < end;) {
      const length = view.getUint16(entry + 2, true);
      if (length === word.length && isSpelledAt(entry + 4, word))
        return view.getUint16(entry, true);
      entry += 4 + 2 * length;
    }
    return 0;
  }

  // Rules ask many lists about one word in a row.
  let lastWord: string | undefined;
  let lastBits = 0;

  return (list) => {
    const bit = bitOf(list);
    return (word) => {
      if (word !== lastWord) lastBits = bitsOf(word);
      lastWord = word;
      return (lastBits & bit) !== 0;
    };
  };
}
