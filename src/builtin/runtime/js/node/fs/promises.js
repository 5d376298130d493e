// The fs/promises module: the promise form of each row in calls.js, and FileHandle.
'use strict';

const { api } = require('../../core/native');
const { defineMissing } = require('../../core/unsupported');
const { codedError } = require('../../shared/errors');
const { fdCalls, pathCalls } = require('./calls');
const { performLater } = require('./perform');

/** @import { Call } from './types' */

const handleRows = { ...pathCalls('handle'), ...fdCalls('handle') };
const pathRows = pathCalls('promise');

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
    perform(call, name, undefined, (error, value) => {
      const count = COUNT_NAMES[call.operation];
      if (error) reject(withFrame(error, name));
      else resolve(count ? { __proto__: null, [count]: value, buffer: call.subject } : value);
    });
  });
}

/** @type {(handle: FileHandle, name: string, row: string, args: unknown[]) => Promise<unknown>} */
let use;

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
    this.#closing ??= promised('filehandle.close', () => handleRows.close(this.#fd), performLast);
    return this.#closing;
  }

  /** @param {string} name @param {string} row @param {unknown[]} args */
  #use(name, row, args) {
    const makeCall = () => {
      if (this.#fd !== CLOSED) return handleRows[row](this.#fd, ...args);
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
    use = (handle, ...rest) => handle.#use(...rest);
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

defineMissing(FileHandle.prototype, 'filehandle');

/** @type {typeof pathRows} */
const rows = {
  ...pathRows,
  open: (...args) => ({
    ...pathRows.open(...args),
    finish: ({ result }) => new FileHandle(result),
  }),
};

exports.constants = require('./constants');

for (const [method, row] of Object.entries(rows)) {
  const name = `fs.promises.${method}`;
  const takesHandle = ['appendFile', 'readFile', 'writeFile'].includes(method);
  /** @param {unknown} file @param {unknown[]} args */
  const body = (file, ...args) =>
    takesHandle && file instanceof FileHandle
      ? use(file, name, method, args)
      : promised(name, () => row(file, ...args));
  Object.assign(exports, { [method]: api(name, body) });
}

defineMissing(exports, 'fs.promises');
