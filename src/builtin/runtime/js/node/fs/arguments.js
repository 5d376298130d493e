// Checks the arguments of the fs functions, and puts each into the one form that C reads.
'use strict';

const { checkType, codedError, invalidArgType, outOfRange } = require('../../shared/errors');
const { Buffer } = require('../buffer');
const constants = require('./constants');

const MAX_INT32 = 2 ** 31 - 1;
const { O_APPEND, O_CREAT, O_EXCL, O_RDONLY, O_RDWR, O_SYNC, O_TRUNC, O_WRONLY } = constants;
const FLAGS = /^(?:s?r|rs|x?w|wx|[xs]?a|a[xs])\+?$/;
/** @type {Record<string, number>} */
const FLAG_BITS = { r: 0, w: O_TRUNC | O_CREAT, a: O_APPEND | O_CREAT, x: O_EXCL, s: O_SYNC };

/** @param {string} name @param {unknown} value @param {string} reason */
function invalidValue(name, value, reason) {
  const received = require('../util').inspect(value);
  const message = `The argument '${name}' ${reason}. Received ${received}`;
  return codedError(TypeError, 'ERR_INVALID_ARG_VALUE', message);
}

/** @param {any} value @returns {string} */
function toPath(value, name = 'path') {
  let path = value;
  if (value instanceof Uint8Array) {
    path = Buffer.from(value).toString();
  } else if (value?.href && value.protocol) {
    if (value.protocol !== 'file:') {
      throw codedError(TypeError, 'ERR_INVALID_URL_SCHEME', 'The URL must be of scheme file');
    }
    path = decodeURIComponent(value.pathname);
  } else if (typeof value !== 'string') {
    throw invalidArgType(name, 'of type string or an instance of Buffer or URL', value);
  }
  if (path.includes('\0')) {
    throw invalidValue(name, value, 'must be a string, Uint8Array, or URL without null bytes');
  }
  return path;
}

/** @param {any} value @param {string} name @returns {number} */
function toInteger(value, name, min = 0, max = MAX_INT32) {
  checkType(value, name, 'number');
  if (!Number.isInteger(value)) throw outOfRange(name, 'an integer', value);
  if (value < min || value > max) throw outOfRange(name, `>= ${min} && <= ${max}`, value);
  return value;
}

/** @param {unknown} value */
function toFd(value) {
  return toInteger(value, 'fd');
}

/** What the whole-file functions take: a path or a descriptor. @param {unknown} value */
function toFile(value) {
  return typeof value === 'number' ? { fd: toFd(value) } : { path: toPath(value) };
}

/** @param {unknown} value -1, null and undefined mean the file's own position */
function toPosition(value) {
  const position = typeof value === 'bigint' ? Number(value) : (value ?? -1);
  return toInteger(position, 'position', -1, Number.MAX_SAFE_INTEGER);
}

/** @param {unknown} flags a number, or letters such as 'wx+' */
function toFlags(flags) {
  if (typeof flags === 'number') return toInteger(flags, 'flags');
  if (typeof flags !== 'string' || !FLAGS.test(flags))
    throw invalidValue('flags', flags, 'is invalid');
  const oneWay = flags.includes('r') ? O_RDONLY : O_WRONLY;
  const access = flags.endsWith('+') ? O_RDWR : oneWay;
  return [...flags].reduce((bits, letter) => bits | (FLAG_BITS[letter] ?? 0), access);
}

/** @param {unknown} mode a number, or octal digits */
function toMode(mode) {
  if (typeof mode !== 'string') return toInteger(mode, 'mode');
  if (/^[0-7]+$/.test(mode)) return parseInt(mode, 8);
  throw invalidValue('mode', mode, 'must be a 32-bit unsigned integer or an octal string');
}

/** @param {unknown} time a Date, or seconds */
function toSeconds(time) {
  if (time instanceof Date) return time.getTime() / 1000;
  if (['number', 'string'].includes(typeof time) && Number.isFinite(Number(time)))
    return Number(time);
  throw invalidArgType('time', 'an instance of Date or an Time in seconds', time);
}

/** @param {any} options an object, an encoding or nothing @returns {Record<string, any>} */
function toOptions(options) {
  const given = typeof options === 'string' ? { encoding: options } : (options ?? {});
  if (typeof given !== 'object') {
    throw invalidArgType('options', 'one of type string or object', options);
  }
  const { encoding } = given;
  if (encoding && encoding !== 'buffer' && !Buffer.isEncoding(encoding)) {
    throw invalidValue('encoding', encoding, 'is invalid encoding');
  }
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
 * The part of `bytes` that read or write means, and where in the file.
 * @param {Uint8Array} bytes
 * @param {any[]} args offset, length and position, or one object with them
 */
function toSpan(bytes, [first, length, position]) {
  const given = typeof first === 'object' && first ? first : { offset: first, length, position };
  const start = toInteger(given.offset ?? 0, 'offset', 0, bytes.length);
  const room = bytes.length - start;
  const count = toInteger(given.length ?? room, 'length', 0, room);
  return { span: bytes.subarray(start, start + count), position: toPosition(given.position) };
}

/** @param {Uint8Array} bytes @param {any} encoding with none, or 'buffer', the result is a Buffer */
function decode(bytes, encoding) {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  return encoding && encoding !== 'buffer' ? buffer.toString(encoding) : buffer;
}

module.exports = {
  decode,
  toBytes,
  toFd,
  toFile,
  toFlags,
  toInteger,
  toMode,
  toOptions,
  toPath,
  toPosition,
  toSeconds,
  toSpan,
  viewToBytes,
};
