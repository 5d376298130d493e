// The fs module: the callback and synchronous forms of each row in fs/calls.js.
'use strict';

const { api, lazy } = require('../core/native');
const { defineMissing } = require('../core/unsupported');
const { checkType } = require('../shared/errors');
const { fdCalls, nativeRealpath, pathCalls } = require('./fs/calls');
const { performLater, performNow } = require('./fs/perform');
const { Dirent, Stats } = require('./fs/stats');

/** @import { Row } from './fs/types' */

const PROMISIFY = Symbol.for('nodejs.util.promisify.custom');
/** The row of read() counts its arguments, and so its length does not say how many it takes. */
const MOST_READ_ARGUMENTS = 5;

/** @type {Record<string, any>} */
const fs = { constants: require('./fs/constants'), Dirent, Stats };

const callbackRows = { ...pathCalls('callback'), ...fdCalls('callback') };
const syncRows = { ...pathCalls('sync'), ...fdCalls('sync') };

/** @param {string} name @param {Row} row */
function withCallback(name, row) {
  const most = name === 'fs.read' ? MOST_READ_ARGUMENTS : row.length;
  /** @param {any[]} args */
  const body = (...args) => {
    // One that comes after arguments which the function does not take is not found, as in Node.
    const at = args.findIndex((arg, i) => i > 0 && i <= most && typeof arg === 'function');
    const callback = args[at < 0 ? most : at];
    checkType(callback, 'cb', 'function');
    const call = row(...args.slice(0, at));
    performLater(call, name, callback, (error, value) => {
      if (call.subject !== undefined) callback(error, value ?? 0, call.subject);
      else if (error || (value === undefined && call.operation !== 'stat')) callback(error);
      else callback(null, value);
    });
  };
  return api(name, body);
}

/** @param {string} name @param {Row} row */
const blocking = (name, row) =>
  api(name, (/** @type {unknown[]} */ ...args) => performNow(row(...args)));

for (const name of Object.keys(syncRows)) {
  fs[name] = withCallback(`fs.${name}`, callbackRows[name]);
  fs[`${name}Sync`] = blocking(`fs.${name}Sync`, syncRows[name]);
}
fs.realpath.native = withCallback('fs.realpath', nativeRealpath);
fs.realpathSync.native = blocking('fs.realpathSync', nativeRealpath);

/** @param {unknown} error */
function throwIfFailed(error) {
  if (error) throw error;
}

// The one function whose callback is optional.
fs.close = api('fs.close', (/** @type {unknown} */ fd, /** @type {any} */ callback) => {
  if (callback !== undefined) checkType(callback, 'cb', 'function');
  const done = callback ?? throwIfFailed;
  performLater(callbackRows.close(fd), 'fs.close', callback, (error) => done(error));
});

// Any failure means "no", even that of a path that is none.
fs.exists = api('fs.exists', (/** @type {unknown} */ path, /** @type {any} */ callback) => {
  checkType(callback, 'cb', 'function');
  try {
    performLater(syncRows.access(path), 'fs.exists', callback, (error) => callback(!error));
  } catch {
    callback(false);
  }
});

fs.existsSync = api('fs.existsSync', (/** @type {unknown} */ path) => {
  try {
    performNow(syncRows.access(path));
    return true;
  } catch {
    return false;
  }
});

fs.exists[PROMISIFY] = (/** @type {unknown} */ path) =>
  new Promise((resolve) => fs.exists(path, resolve));

for (const [name, count] of Object.entries({ read: 'bytesRead', write: 'bytesWritten' })) {
  fs[name][PROMISIFY] = (/** @type {unknown[]} */ ...args) =>
    new Promise((resolve, reject) => {
      fs[name](...args, (/** @type {unknown[]} */ ...[error, value, buffer]) =>
        error ? reject(error) : resolve({ [count]: value, buffer }),
      );
    });
}

for (const name of ['F_OK', 'R_OK', 'W_OK', 'X_OK']) lazy(fs, name, () => fs.constants[name]);
lazy(fs, 'promises', () => require('./fs/promises'), true);

defineMissing(fs, 'fs');

module.exports = fs;
