// The functions of library.c.
'use strict';

/**
 * @typedef {object} Library
 * @property {(text: string) => number} width in terminal columns
 * @property {<T>(work: () => T) => T} offClock for our own work, which tracing slows down so much
 *   that it would pass for a long computation and make timers late
 * @property {() => Record<string, string | number>} system what each function of `os` returns
 */

module.exports = /** @type {Library} */ (require('./native').binding('library'));
