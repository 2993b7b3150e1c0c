// A tokenizer's vocabulary as one block of memory, usable straight from disk. Building a Map of it takes 240 ms.
// Layout, in 32-bit words: the number of tokens; each token's offset, and the end; a hash table of rank + 1.
// Then the tokens' bytes.

const SLOT_COUNT = 1 << 19;
export const NO_RANK = -1;

function firstSlot(bytes: Uint8Array, start: number, end: number): number {
  let hash = 0x811c9dc5 | 0;
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ (bytes[at] as number), 0x01000193);
  return (hash ^ (hash >>> 15)) & (SLOT_COUNT - 1);
}

export class RankTable {
  readonly #offsets: Uint32Array;
  readonly #slots: Uint32Array;
  readonly #bytes: Uint8Array;

  constructor({ buffer, byteOffset, byteLength }: Uint8Array) {
    const [count = 0] = new Uint32Array(buffer, byteOffset, 1);
    this.#offsets = new Uint32Array(buffer, byteOffset + 4, count + 1);
    this.#slots = new Uint32Array(buffer, byteOffset + 4 * (count + 2), SLOT_COUNT);
    const wordBytes = 4 * (count + 2 + SLOT_COUNT);
    this.#bytes = new Uint8Array(buffer, byteOffset + wordBytes, byteLength - wordBytes);
  }

  /** `tokens` are in rank order. */
  static pack(tokens: readonly Uint8Array[]): Uint8Array {
    const wordBytes = 4 * (tokens.length + 2 + SLOT_COUNT);
    const packed = new Uint8Array(tokens.reduce((size, token) => size + token.length, wordBytes));
    new Uint32Array(packed.buffer, 0, 1)[0] = tokens.length;
    const table = new RankTable(packed);
    let offset = 0;
    tokens.forEach((token, rank) => {
      table.#bytes.set(token, offset);
      offset += token.length;
      table.#offsets[rank + 1] = offset;
      let slot = firstSlot(token, 0, token.length);
      while (table.#slots[slot]) slot = (slot + 1) % SLOT_COUNT;
      table.#slots[slot] = rank + 1;
    });
    return packed;
  }

  rankOf(bytes: Uint8Array, start: number, end: number): number {
    for (let slot = firstSlot(bytes, start, end); ; slot = (slot + 1) % SLOT_COUNT) {
      const rank = (this.#slots[slot] as number) - 1;
      if (rank === NO_RANK) return rank;
      let offset = this.#offsets[rank] as number;
      if ((this.#offsets[rank + 1] as number) - offset !== end - start) continue;
      let at = start;
      while (at < end && bytes[at] === this.#bytes[offset++]) at++;
      if (at === end) return rank;
    }
  }
}
