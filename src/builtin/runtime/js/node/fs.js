// The fs module: the callback and synchronous forms of each row in fs/calls.js.
'use strict';

const { api, lazy } = require('../core/native');
const { defineUnsupported } = require('../core/unsupported');
const { checkType } = require('../shared/errors');
const { FD_CALLS, MISSING_CALLS, PATH_CALLS } = require('./fs/calls');
const { performLater, performNow } = require('./fs/perform');
const { Dirent, Stats } = require('./fs/stats');

/** @typedef {import('./fs/calls').Row} Row */

const PROMISIFY = Symbol.for('nodejs.util.promisify.custom');

/** @type {Record<string, any>} */
const fs = { constants: require('./fs/constants'), Dirent, Stats };

/** @param {string} name @param {Row} row */
function withCallback(name, row) {
  /** @param {any[]} args */
  return (...args) => {
    const callback = args.length > 1 ? args.pop() : undefined;
    checkType(callback, 'cb', 'function');
    const call = row(...args);
    performLater(call, name, callback, (error, value) => {
      if (call.subject !== undefined) callback(error, value ?? 0, call.subject);
      else if (value === undefined) callback(error);
      else callback(null, value);
    });
  };
}

for (const [name, row] of Object.entries({ ...PATH_CALLS, ...FD_CALLS })) {
  fs[name] = api(`fs.${name}`, withCallback(`fs.${name}`, row));
  fs[`${name}Sync`] = api(`fs.${name}Sync`, (/** @type {unknown[]} */ ...args) =>
    performNow(row(...args)),
  );
}
fs.realpath.native = fs.realpath;
fs.realpathSync.native = fs.realpathSync;

/** @param {unknown} error */
function throwIfFailed(error) {
  if (error) throw error;
}

// The one function whose callback is optional.
fs.close = api('fs.close', (/** @type {unknown} */ fd, /** @type {any} */ callback) => {
  if (callback !== undefined) checkType(callback, 'cb', 'function');
  const done = callback ?? throwIfFailed;
  performLater(FD_CALLS.close(fd), 'fs.close', callback, (error) => done(error));
});

// Any failure means "no", even that of a path that is none.
fs.exists = api('fs.exists', (/** @type {unknown} */ path, /** @type {any} */ callback) => {
  checkType(callback, 'cb', 'function');
  try {
    performLater(PATH_CALLS.access(path), 'fs.exists', callback, (error) => callback(!error));
  } catch {
    callback(false);
  }
});

fs.existsSync = api('fs.existsSync', (/** @type {unknown} */ path) => {
  try {
    performNow(PATH_CALLS.access(path));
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

lazy(fs, 'promises', () => require('./fs/promises'), true);

defineUnsupported(fs, 'fs', [
  ...[...MISSING_CALLS, 'fchown', 'readv', 'writev'].flatMap((name) => [name, `${name}Sync`]),
  ...['createReadStream', 'createWriteStream', 'ReadStream', 'WriteStream', 'Utf8Stream', 'Dir'],
  ...['watch', 'watchFile', 'unwatchFile', 'openAsBlob', 'mkdtempDisposableSync'],
]);

module.exports = fs;
