// Choices that follow from a seed alone, the same on every version of Node.
'use strict';

const { createHash } = require('node:crypto');

class Random {
  constructor(seed) {
    this.seed = seed;
    this.draws = 0;
  }

  /** In [0, 1). */
  fraction() {
    const digest = createHash('sha256').update(`${this.seed}/${this.draws++}`).digest();
    return digest.readUInt32BE() / 2 ** 32;
  }

  chance(probability) {
    return this.fraction() < probability;
  }

  /** A whole number; both ends are possible. */
  between(low, high) {
    return low + Math.floor(this.fraction() * (high - low + 1));
  }

  pick(items) {
    return items[this.between(0, items.length - 1)];
  }

  /** One key of an object whose values are whole weights. */
  weighted(weights) {
    return this.pick(Object.entries(weights).flatMap(([key, weight]) => Array(weight).fill(key)));
  }
}

module.exports = { Random };
