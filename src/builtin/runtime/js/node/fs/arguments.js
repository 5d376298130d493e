// Checks the arguments of the fs functions, and puts each into the one form that C reads.
'use strict';

const { unsupported } = require('../../core/unsupported');
const { S_ } = require('../../core/stored');
const {
  checkSignal,
  checkType,
  invalidArgType,
  invalidValue,
  toInteger,
} = require('../../shared/errors');
const { Buffer } = require('../buffer');
const constants = require('./constants');

const MAX_UINT32 = 2 ** 32 - 1;
const { O_APPEND, O_CREAT, O_EXCL, O_RDONLY, O_RDWR, O_SYNC, O_TRUNC, O_WRONLY } = constants;
const FLAGS = /^(?:s?r|rs|x?w|wx|[xs]?a|a[xs])\+?$/;
/** @type {Record<string, number>} */
const FLAG_BITS = { r: 0, w: O_TRUNC | O_CREAT, a: O_APPEND | O_CREAT, x: O_EXCL, s: O_SYNC };

/** @param {any} value @returns {string} */
function toPath(value, name = 'path') {
  let path = value;
  if (value instanceof Uint8Array) {
    path = Buffer.from(value).toString();
    // Read as text, such bytes would name another file.
    if (!Buffer.from(path).equals(value)) throw unsupported(S_('paths that are not UTF-8'));
  } else if (
    value?.href &&
    value.protocol &&
    value.auth === undefined &&
    value.path === undefined
  ) {
    path = require('../../shared/url').pathOfUrl(value);
  } else if (typeof value !== 'string') {
    throw invalidArgType(name, 'of type string or an instance of Buffer or URL', value);
  }
  if (path.includes('\0')) {
    throw invalidValue(name, value, 'must be a string, Uint8Array, or URL without null bytes');
  }
  return path;
}

/** @param {unknown} value */
function toFd(value) {
  return toInteger(value, 'fd');
}

/** @param {unknown} flags a number, or letters such as 'wx+' */
function toFlags(flags) {
  if (typeof flags === 'number') return toInteger(flags, 'flags');
  if (typeof flags !== 'string' || !FLAGS.test(flags)) throw invalidValue('flags', flags);
  const oneWay = flags.includes('r') ? O_RDONLY : O_WRONLY;
  const access = flags.endsWith('+') ? O_RDWR : oneWay;
  return [...flags].reduce((bits, letter) => bits | (FLAG_BITS[letter] ?? 0), access);
}

/** @param {unknown} mode a number, or octal digits */
function toMode(mode, name = 'mode') {
  if (typeof mode === 'string' && !/^[0-7]+$/.test(mode)) {
    throw invalidValue(name, mode, 'must be a 32-bit unsigned integer or an octal string');
  }
  return toInteger(typeof mode === 'string' ? parseInt(mode, 8) : mode, name, 0, MAX_UINT32);
}

/** The mode of access() or copyFile(): three bits. @param {any} mode */
function toChoices(mode) {
  checkType(mode ?? 0, 'mode', 'number');
  return toInteger(Math.trunc(mode ?? 0), 'mode', 0, 7);
}

/** @param {any} time a Date, or seconds */
function toSeconds(time) {
  if (time instanceof Date) return time.getTime() / 1000;
  if (typeof time === 'string' && !Number.isNaN(Number(time))) return Number(time);
  if (Number.isFinite(time)) return time < 0 ? Date.now() / 1000 : time;
  throw invalidArgType('time', 'an instance of Date or an Time in seconds', time);
}

/**
 * The options of rm or rmdir. One that is there, if only as undefined, must have the right type.
 * @param {any} options
 * @param {{force?: boolean}} [more] the defaults of options that rmdir lacks
 */
function toRemoval(options = {}, more = {}) {
  checkType(options, 'options', 'object');
  const all = { recursive: false, retryDelay: 100, maxRetries: 0, ...more, ...options };
  checkType(all.recursive, 'options.recursive', 'boolean');
  toInteger(all.retryDelay, 'options.retryDelay');
  toInteger(all.maxRetries, 'options.maxRetries', 0, MAX_UINT32);
  if ('force' in more) checkType(all.force, 'options.force', 'boolean');
  return all;
}

/** @param {any} options an object, an encoding or nothing @returns {Record<string, any>} */
function toOptions(options) {
  if (typeof options === 'function') return {};
  const given = typeof options === 'string' ? { encoding: options } : (options ?? {});
  if (typeof given !== 'object') {
    throw invalidArgType('options', 'one of type string or object', options);
  }
  const { encoding } = given;
  if (encoding && encoding !== 'buffer' && !Buffer.isEncoding(encoding)) {
    throw invalidValue('encoding', encoding, 'is invalid encoding');
  }
  checkSignal(given.signal);
  return given;
}

/** The same memory, as bytes. @param {unknown} view @param {string} name */
function viewToBytes(view, name, expected = 'an instance of Buffer, TypedArray, or DataView') {
  if (!ArrayBuffer.isView(view)) throw invalidArgType(name, expected, view);
  return new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
}

/** @param {unknown} data @param {string} name @param {any} [encoding] @returns {Uint8Array} */
function toBytes(data, name, encoding) {
  if (typeof data === 'string') return Buffer.from(data, encoding || 'utf8');
  return viewToBytes(
    data,
    name,
    'of type string or an instance of Buffer, TypedArray, or DataView',
  );
}

/**
 * The part of `bytes` that read or write means.
 * @param {Uint8Array} bytes
 * @param {unknown} offset
 * @param {unknown} length
 */
function toSpan(bytes, offset, length) {
  const start = toInteger(offset ?? 0, 'offset', 0, bytes.length);
  const room = bytes.length - start;
  return bytes.subarray(start, start + toInteger(length ?? room, 'length', 0, room));
}

/** @param {Uint8Array} bytes @param {any} encoding with none, or 'buffer', the result is a Buffer */
function decode(bytes, encoding) {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  return encoding && encoding !== 'buffer' ? buffer.toString(encoding) : buffer;
}

module.exports = {
  decode,
  toBytes,
  toChoices,
  toFd,
  toFlags,
  toMode,
  toOptions,
  toPath,
  toRemoval,
  toSeconds,
  toSpan,
  viewToBytes,
};
