// process.stdout and process.stderr, which behave as they do on a pipe: each write is synchronous.
'use strict';

const host = require('../core/host');
const { api, binding, write } = require('../core/native');

/** The state of a stream that never holds anything back, and never ends. */
const IDLE = {
  closed: false,
  destroyed: false,
  errored: null,
  writableCorked: 0,
  writableEnded: false,
  writableFinished: false,
  writableLength: 0,
  writableNeedDrain: false,
  writableObjectMode: false,
};

/**
 * By descriptor, what an open stream does about a console's write that failed before it was open.
 * @type {Record<number, (status: number) => void>}
 */
const printFailers = {};

/** @param {object} process @param {number} fd @param {number} status a negative errno */
exports.failPrint = function (process, fd, status) {
  Reflect.get(process, fd === 1 ? 'stdout' : 'stderr');
  printFailers[fd](status);
};

/** Node words it one way for a pipe, and another for a file. @param {number} errno */
function writeError(errno) {
  const { code, text } = /** @type {import('./fs/types').FsNative} */ (binding('fs')).describeError(
    errno,
  );
  const isPipe = code === 'EPIPE' || code === 'ECONNRESET';
  const error = new Error(isPipe ? `write ${code}` : `${code}: ${text}, write`);
  return Object.assign(error, { errno, code, syscall: 'write' });
}

/** @param {number} fd @param {string} name such as 'process.stdout' */
exports.openStream = function (fd, name) {
  const EventEmitter = require('./events');
  const errors = require('../shared/errors');

  /**
   * The callbacks of a write that failed and of those after it, until the next tick reports that.
   * @type {Function[] | undefined}
   */
  let failed;
  let hasEmittedError = false;

  /** @param {Function} callback @param {unknown[]} args */
  const later = (callback, ...args) =>
    require('../shared/ticks').queueTick(`${name}.write`, callback, args);

  /** @param {Error} error */
  function emitError(error) {
    hasEmittedError = true;
    stream.emit('error', error);
    stream.emit('close');
  }

  /** The stream stays open, so a later write tries again. @param {Error} error */
  function reportFailure(error) {
    for (const callback of failed ?? []) callback(error);
    failed = undefined;
    later(emitError, error);
  }

  /** @param {number} status @param {unknown} done */
  function fail(status, done) {
    if (!failed) later(reportFailure, writeError(status));
    failed ??= [];
    if (typeof done === 'function') failed.push(done);
  }

  /** Node's console absorbs a stream's first error, and no other. */
  function absorb() {
    if (!hasEmittedError) stream.once('error', () => {});
  }

  /** @param {unknown} chunk @param {string | Function} [encoding] @param {Function} [callback] */
  function writeChunk(chunk, encoding, callback) {
    if (typeof chunk !== 'string' && !(chunk instanceof Uint8Array)) {
      const expected = 'of type string or an instance of Buffer, TypedArray, or DataView';
      throw errors.invalidArgType('chunk', expected, chunk);
    }
    const isEncoded =
      typeof chunk === 'string' && typeof encoding === 'string' && encoding !== 'utf8';
    const data = isEncoded ? require('./buffer').Buffer.from(chunk, encoding) : chunk;
    const done = typeof encoding === 'function' ? encoding : callback;
    const status = failed ? 0 : write(fd, data);
    if (failed || status < 0) fail(status, done);
    else if (typeof done === 'function') later(done, null);
    return !failed;
  }

  const stream = Object.assign(new EventEmitter(), {
    fd,
    writable: true,
    ...IDLE,
    write: api(`${name}.write`, writeChunk),
  });
  require('../core/unsupported').defineMissing(stream, 'stdio', name);
  // From here on the script may patch the stream, and the console writes through it.
  const { print } = host;
  host.print = (to, text) => {
    if (to !== fd) return print(to, text);
    stream.write(text);
    failed?.push(absorb);
  };
  printFailers[fd] = (status) => fail(status, absorb);
  return stream;
};
