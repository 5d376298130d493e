// Union, intersection and the rest. The other operand need only be like a set, and the smaller of
// the two is the one walked, which decides the order of an intersection.
'use strict';

/** @param {any} other */
function setLike(other) {
  const size = Number(other?.size);
  if (Number.isNaN(size) || typeof other.has !== 'function' || typeof other.keys !== 'function') {
    throw new TypeError('The argument must have a size and the methods has and keys');
  }
  if (size < 0) throw new RangeError(`'${size}' is an invalid size`);
  return {
    size,
    has: (/** @type {unknown} */ item) => Boolean(other.has(item)),
    [Symbol.iterator]: () => /** @type {Iterator<unknown>} */ (other.keys()),
  };
}

/** @param {Set<unknown>} set @param {ReturnType<typeof setLike>} other */
function* common(set, other) {
  const [walked, asked] = set.size <= other.size ? [set, other] : [other, set];
  for (const item of walked) if (asked.has(item)) yield item;
}

/** @type {Record<string, (this: Set<unknown>, other: unknown) => unknown>} */
exports.set = {
  union(other) {
    return new Set([...this, ...setLike(other)]);
  },
  intersection(other) {
    return new Set(common(this, setLike(other)));
  },
  difference(other) {
    const result = new Set(this);
    for (const item of common(this, setLike(other))) result.delete(item);
    return result;
  },
  symmetricDifference(other) {
    const result = new Set(this);
    for (const item of setLike(other)) {
      if (this.has(item)) result.delete(item);
      else result.add(item);
    }
    return result;
  },
  isSubsetOf(other) {
    const { size, has } = setLike(other);
    return this.size <= size && [...this].every(has);
  },
  isSupersetOf(other) {
    const items = setLike(other);
    return this.size >= items.size && [...items].every((item) => this.has(item));
  },
  isDisjointFrom(other) {
    return common(this, setLike(other)).next().done;
  },
};
