// navigator, for the sake of a simulated geolocation.
'use strict';

const { api, write } = require('../core/native');
const { defineMissing } = require('../core/unsupported');
const { USUAL_DELAY_MS } = require('./network');
const { native, timers } = require('./tasks');

/** The observatory at Greenwich. */
const PLACE = { latitude: 51.4779, longitude: -0.0015, accuracy: 10 };
const UNKNOWN = { altitude: null, altitudeAccuracy: null, heading: null, speed: null };
const CODES = { PERMISSION_DENIED: 1, POSITION_UNAVAILABLE: 2, TIMEOUT: 3 };

/** The task of each watch, by its number less one. @type {number[]} */
const watches = [];
let hasExplained = false;

/**
 * @param {string} name
 * @param {Function} succeed
 * @param {Function | null} [fail]
 * @param {{ timeout?: number }} [options]
 */
function locate(name, succeed, fail, options) {
  if (typeof succeed !== 'function')
    throw new TypeError(
      `Failed to execute '${name}' on 'Geolocation': parameter 1 is not of type 'Function'.`,
    );
  if (!hasExplained) write(2, 'simulated: the position is Greenwich\n');
  hasExplained = true;
  const timeoutMs = options?.timeout ?? Infinity;
  if (timeoutMs < USUAL_DELAY_MS) {
    const expire = () => fail?.({ code: CODES.TIMEOUT, message: 'Timeout expired', ...CODES });
    return native.awaitReply(name, expire, fail, timeoutMs);
  }
  const arrive = () => succeed({ coords: { ...PLACE, ...UNKNOWN }, timestamp: Date.now() });
  return native.awaitReply(name, arrive, succeed, USUAL_DELAY_MS);
}

/** @typedef {[succeed: Function, fail?: Function, options?: { timeout?: number }]} Request */

const geolocation = {
  getCurrentPosition: api(
    'getCurrentPosition',
    (/** @type {Request} */ ...request) => void locate('getCurrentPosition', ...request),
  ),
  /** Nobody moves, so a watch hears once. */
  watchPosition: api('watchPosition', (/** @type {Request} */ ...request) =>
    watches.push(locate('watchPosition', ...request)),
  ),
  /** @param {number} watch */
  clearWatch(watch) {
    if (watches[watch - 1] !== undefined) timers.cancel(watches[watch - 1]);
  },
};

exports.navigator = { geolocation, language: 'en-US', onLine: true, userAgent: 'loopscope' };
defineMissing(exports.navigator, 'navigator');
