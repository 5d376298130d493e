// A program may wrap a built-in that the probe uses. Its wrapper is rewritten too, and must not call
// back into the work that called it.
'use strict';

/** While `depth` is above 0, the program's functions tell of nothing. */
const aside = { depth: 0 };

/** @type {<T>(work: () => T) => T} */
function runAside(work) {
  aside.depth++;
  try {
    return work();
  } finally {
    aside.depth--;
  }
}

module.exports = { aside, runAside };
