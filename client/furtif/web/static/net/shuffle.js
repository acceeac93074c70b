// SHA-256, and the shuffle that docs/deals.md specifies. Over plain HTTP a page has no `crypto.subtle`.

/** @type {number[]} */
const PRIMES = [];
for (let number = 2; PRIMES.length < 64; number++) if (PRIMES.every((prime) => number % prime)) PRIMES.push(number);

/** The first 32 bits after the point. @param {number} root */
const fraction = (root) => ((root % 1) * 2 ** 32) >>> 0;
const START = PRIMES.slice(0, 8).map((prime) => fraction(Math.sqrt(prime)));
const ROUNDS = PRIMES.map((prime) => fraction(Math.cbrt(prime)));

/** @param {number} word @param {number} by */
const turned = (word, by) => (word >>> by) | (word << (32 - by));

/** As eight words. @param {string} text */
function sha256(text) {
  const bytes = new TextEncoder().encode(text);
  const padded = new Uint8Array(64 * Math.ceil((bytes.length + 9) / 64));
  padded.set([...bytes, 0x80]);
  const blocks = new DataView(padded.buffer);
  blocks.setUint32(padded.length - 4, 8 * bytes.length);
  let hash = START;
  for (let at = 0; at < padded.length; at += 64) {
    const words = new Uint32Array(64);
    let [a, b, c, d, e, f, g, h] = hash;
    ROUNDS.forEach((constant, round) => {
      const [far, near] = [words[round - 15], words[round - 2]];
      words[round] =
        round < 16
          ? blocks.getUint32(at + 4 * round)
          : words[round - 16] + (turned(far, 7) ^ turned(far, 18) ^ (far >>> 3)) + words[round - 7] + (turned(near, 17) ^ turned(near, 19) ^ (near >>> 10));
      const first = h + (turned(e, 6) ^ turned(e, 11) ^ turned(e, 25)) + ((e & f) ^ (~e & g)) + constant + words[round];
      const second = (turned(a, 2) ^ turned(a, 13) ^ turned(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
      [a, b, c, d, e, f, g, h] = [(first + second) | 0, a, b, c, (d + first) | 0, e, f, g];
    });
    hash = [a, b, c, d, e, f, g, h].map((word, index) => (word + hash[index]) >>> 0);
  }
  return hash;
}

/** @param {Iterable<number>} words */
export const hex = (words) => [...words].map((word) => word.toString(16).padStart(8, "0")).join("");

/** @param {string} text */
export const hashOf = (text) => hex(sha256(text));

/** Each call of what it returns shuffles a copy, going on with the same stream. @param {string} seed */
export function shuffler(seed) {
  let used = 0;
  const word = () => sha256(`${seed}:deck:${used >> 3}`)[used++ % 8];
  /** @param {number} bound @returns {number} */
  const below = (bound) => {
    const drawn = word();
    return drawn < 2 ** 32 - (2 ** 32 % bound) ? drawn % bound : below(bound);
  };
  return (/** @type {readonly string[]} */ [...cards]) => {
    for (let last = cards.length - 1; last > 0; last--) {
      const other = below(last + 1);
      [cards[last], cards[other]] = [cards[other], cards[last]];
    }
    return cards;
  };
}
