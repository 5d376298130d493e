// What servers and sockets share: their arguments, host names, errors and frames.
'use strict';

const { api, binding } = require('../../core/native');
const { S_ } = require('../../core/stored');
const { unsupported } = require('../../core/unsupported');
const { codedError, invalidValue } = require('../../shared/errors');
const { queueTick } = require('../../shared/ticks');

const native = /** @type {import('./types').NetNative} */ (binding('net'));
const { describeError } = /** @type {import('../fs/types').FsNative} */ (binding('fs'));

/** @type {typeof import('./types').Emitter} */
const EventEmitter = /** @type {any} */ (require('../events'));

const MAX_PORT = 65535;

/**
 * The arguments of listen() or connect(): options, a path, or a port and a host; then a callback.
 * @param {any[]} args
 * @returns {{options: Record<string, any>, backlog?: number, callback?: (...args: any[]) => void}}
 */
function parseArguments(args) {
  const callback = typeof args.at(-1) === 'function' ? args.pop() : undefined;
  const [first, ...rest] = args;
  const backlog = rest
    .slice(0, 2)
    .map(Number)
    .find((number) => number > 0);
  if (typeof first === 'object' && first !== null) return { options: first, backlog, callback };
  if (typeof first === 'string' && !(Number(first) >= 0)) {
    return { options: { path: first }, backlog, callback };
  }
  const host = typeof rest[0] === 'string' ? rest[0] : undefined;
  return { options: { port: first, host }, backlog, callback };
}

/** C would read a text only as far as its first NUL. @param {string} text */
const ipVersion = (text) => (text.includes('\0') ? 0 : native.ipVersion(text));

/** @param {string} path */
function checkPath(path) {
  if (path.includes('\0')) throw unsupported(S_('abstract sockets, or any path with a NUL'));
}

/** @param {unknown} value @param {string} name */
function toPort(value, name) {
  const isNumeric = typeof value === 'number' || (typeof value === 'string' && value.trim() !== '');
  const port = isNumeric ? Number(value) : NaN;
  if (Number.isInteger(port) && port >= 0 && port <= MAX_PORT) return port;
  const received = `type ${typeof value} (${require('../../shared/inspect/inspect').inspect(value)})`;
  const message = `${name} should be >= 0 and < ${MAX_PORT + 1}. Received ${received}.`;
  throw codedError(RangeError, 'ERR_SOCKET_BAD_PORT', message);
}

/** @param {number} errno @param {string} syscall */
function streamError(errno, syscall) {
  const { code } = describeError(errno);
  return Object.assign(new Error(`${syscall} ${code}`), { errno, code, syscall });
}

/**
 * @param {number} errno
 * @param {'connect' | 'listen'} syscall
 * @param {string} address
 * @param {number} [port]
 */
function addressError(errno, syscall, address, port) {
  const { code, text } = describeError(errno);
  const what = syscall === 'listen' ? `${code}: ${text}` : code;
  const error = new Error(`${syscall} ${what} ${port ? `${address}:${port}` : address}`);
  return Object.assign(error, { errno, code, syscall, address }, port ? { port } : {});
}

/**
 * An address in figures takes a tick, and a name a trip to the thread pool.
 * @param {string} host
 * @param {string} label
 * @param {(error: Error | null, address: string) => void} done
 */
function resolveHost(host, label, done) {
  if (host.includes('\0'))
    throw invalidValue('hostname', host, 'must be a string without null bytes');
  if (ipVersion(host)) return queueTick(label, () => done(null, host));
  native.lookup(host, (errno, address) => {
    if (errno === 0) return done(null, address);
    const code = describeError(errno).code.replace('EAI_NONAME', 'ENOTFOUND');
    const error = new Error(`getaddrinfo ${code} ${host}`);
    done(Object.assign(error, { errno, code, syscall: 'getaddrinfo', hostname: host }), '');
  });
}

/** Makes these methods show on the call stack. @param {Function} Class @param {string} owner @param {string[]} names */
function showFrames(Class, owner, names) {
  for (const name of names) {
    const value = api(`${owner}.${name}`, Class.prototype[name]);
    Object.defineProperty(Class.prototype, name, { value, writable: true, configurable: true });
  }
}

module.exports = {
  addressError,
  checkPath,
  describeError,
  EventEmitter,
  ipVersion,
  native,
  parseArguments,
  resolveHost,
  showFrames,
  streamError,
  toPort,
};
