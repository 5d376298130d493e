// The fs/promises module: the promise form of each row in calls.js, and FileHandle.
'use strict';

const { api } = require('../../core/native');
const { defineUnsupported, unsupported } = require('../../core/unsupported');
const { codedError } = require('../../shared/errors');
const { FD_CALLS, MISSING_CALLS, PATH_CALLS } = require('./calls');
const { performLater } = require('./perform');

/** @typedef {import('./types').Call} Call */
/** @typedef {import('./calls').Row} Row */

/** The promise form of writeFile makes a trip for each piece of this size. */
const WRITE_PIECE_BYTES = 512 * 1024;
const CLOSED = -1;

/** @type {Record<string, string>} */
const COUNT_NAMES = { read: 'bytesRead', write: 'bytesWritten' };

/**
 * Unlike a callback's, this error has a stack in Node, and so prints without brackets.
 * @param {unknown} error
 * @param {string} name
 */
function withFrame(error, name) {
  if (!(error instanceof Error && 'syscall' in error)) return error;
  const value = `${error}\n    at async ${name} (node:fs/promises)`;
  return Object.defineProperty(error, 'stack', { value, writable: true, configurable: true });
}

/**
 * @param {string} name
 * @param {() => Call} makeCall what it throws becomes a rejection
 * @param {typeof performLater} perform
 */
function promised(name, makeCall, perform = performLater) {
  return new Promise((resolve, reject) => {
    const call = makeCall();
    if (call.operation === 'writeFile') call.length = WRITE_PIECE_BYTES;
    perform(call, name, undefined, (error, value) => {
      const count = COUNT_NAMES[call.operation];
      if (error) reject(withFrame(error, name));
      else resolve(count ? { __proto__: null, [count]: value, buffer: call.subject } : value);
    });
  });
}

class FileHandle {
  #fd;
  /** @type {Promise<unknown> | undefined} */
  #closing;
  #requests = 0;
  /** Starts a close() that had to wait for the requests in flight. @type {(() => void) | undefined} */
  #whenIdle;

  /** @param {number} fd */
  constructor(fd) {
    this.#fd = fd;
  }

  get fd() {
    return this.#fd;
  }

  close() {
    /** @type {typeof performLater} */
    const performLast = (...args) => {
      this.#whenIdle = () => {
        this.#fd = CLOSED;
        performLater(...args);
      };
      if (this.#requests === 0) this.#whenIdle();
    };
    this.#closing ??= promised('filehandle.close', () => FD_CALLS.close(this.#fd), performLast);
    return this.#closing;
  }

  /** @param {string} name @param {string} row @param {unknown[]} args */
  #use(name, row, args) {
    const makeCall = () => {
      if (this.#fd !== CLOSED) return (FD_CALLS[row] ?? PATH_CALLS[row])(this.#fd, ...args);
      throw Object.assign(codedError(Error, 'EBADF', 'file closed'), { syscall: row });
    };
    return promised(name, makeCall, (call, label, callback, done) => {
      this.#requests++;
      performLater(call, label, callback, (error, value) => {
        done(error, value);
        if (--this.#requests === 0) this.#whenIdle?.();
      });
    });
  }

  static {
    const methods = {
      appendFile: 'appendFile',
      chmod: 'fchmod',
      datasync: 'fdatasync',
      read: 'read',
      readFile: 'readFile',
      stat: 'fstat',
      sync: 'fsync',
      truncate: 'ftruncate',
      utimes: 'futimes',
      write: 'write',
      writeFile: 'writeFile',
    };
    for (const [method, row] of Object.entries(methods)) {
      const name = `filehandle.${method}`;
      /** @this {FileHandle} @param {unknown[]} args */
      const body = function (...args) {
        return this.#use(name, row, args);
      };
      const value = api(name, body);
      Object.defineProperty(this.prototype, method, { value, writable: true, configurable: true });
    }
    this.prototype.close = api('filehandle.close', this.prototype.close);
  }
}

defineUnsupported(FileHandle.prototype, 'filehandle', [
  'chown',
  'createReadStream',
  'createWriteStream',
  'readableWebStream',
  'readLines',
  'readv',
  'writev',
]);

/** Node's promise form also writes streams. @type {(row: Row) => Row} */
const refusingIterables = (row) => (file, data, options) => {
  const iterates = data?.[Symbol.iterator] || data?.[Symbol.asyncIterator];
  if (iterates && typeof data === 'object' && !ArrayBuffer.isView(data)) {
    throw unsupported('a way to write a file from an iterable');
  }
  return row(file, data, options);
};

/** @type {typeof PATH_CALLS} */
const rows = {
  ...PATH_CALLS,
  appendFile: refusingIterables(PATH_CALLS.appendFile),
  writeFile: refusingIterables(PATH_CALLS.writeFile),
  open: (...args) => ({
    ...PATH_CALLS.open(...args),
    finish: ({ result }) => new FileHandle(result),
  }),
};

exports.constants = require('./constants');

for (const [method, row] of Object.entries(rows)) {
  const name = `fs.promises.${method}`;
  /** @param {unknown} file @param {unknown[]} args */
  const body = (file, ...args) =>
    promised(name, () => row(file instanceof FileHandle ? file.fd : file, ...args));
  Object.assign(exports, { [method]: api(name, body) });
}

defineUnsupported(exports, 'fs.promises', [...MISSING_CALLS, 'mkdtempDisposable', 'watch']);
