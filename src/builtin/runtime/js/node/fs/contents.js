// The rows of calls.js that read and write what is in a file.
'use strict';

const { unsupported } = require('../../core/unsupported');
const { S_ } = require('../../core/stored');
const { checkType, invalidValue, toInteger } = require('../../shared/errors');
const { Buffer } = require('../buffer');
const {
  decode,
  toBytes,
  toFd,
  toFlags,
  toMode,
  toOptions,
  toPath,
  toSpan,
  viewToBytes,
} = require('./arguments');

/** @import { Form, Row } from './types' */

const FILE_MODE = 0o666;
/** The buffer that read() makes when it is given none. */
const DEFAULT_READ_BYTES = 16384;
/** The promise form of writeFile makes a trip for each piece of this size. */
const WRITE_PIECE_BYTES = 512 * 1024;
/** The position that stands for the file's own. */
const CURRENT = -1;

/**
 * What the whole-file functions take: a path or a descriptor. In fs/promises, only a FileHandle's.
 * @param {any} file
 * @param {Form} form
 */
function toFile(file, form) {
  const isFd =
    form === 'handle' || (form !== 'promise' && typeof file === 'number' && file === (file | 0));
  return isFd ? { fd: toFd(file) } : { path: toPath(file) };
}

/** @type {(form: Form) => Row} */
const readFile = (form) => (file, options) => {
  const { encoding, flag, signal } = toOptions(options);
  const source = toFile(file, form);
  return {
    operation: 'readFile',
    ...source,
    flags: 'fd' in source ? 0 : toFlags(form === 'promise' ? flag || 'r' : (flag ?? 'r')),
    mode: FILE_MODE,
    signal,
    finish: ({ bytes }) => decode(bytes, encoding),
  };
};

/** @type {(form: Form, defaultFlag: string) => Row} */
const writeFile = (form, defaultFlag) => (file, data, options) => {
  const { encoding, flag, flush, mode, signal } = toOptions(options);
  checkType(flush ?? false, 'options.flush', 'boolean');
  const isPromised = form === 'promise' || form === 'handle';
  const iterates = data?.[Symbol.iterator] || data?.[Symbol.asyncIterator];
  if (isPromised && iterates && typeof data === 'object' && !ArrayBuffer.isView(data)) {
    throw unsupported(S_('a way to write a file from an iterable'));
  }
  const bytes = toBytes(data, 'data', encoding);
  const target = toFile(file, form);
  return {
    operation: flush && form !== 'handle' ? 'writeFileFlush' : 'writeFile',
    bytes,
    ...target,
    ...('path' in target && {
      flags: toFlags(flag || defaultFlag),
      mode: toMode(mode ?? FILE_MODE),
    }),
    length: isPromised ? WRITE_PIECE_BYTES : 0,
    signal,
  };
};

/**
 * Where read() is to put what, from its arguments after the buffer.
 * @param {Form} form
 * @param {any[]} args
 * @returns {{offset?: unknown, length?: unknown, position?: unknown}}
 */
function placeOfRead(form, args) {
  const [offset, length, position] = args;
  const isObject = typeof offset === 'object';
  if (form === 'handle') return isObject && offset ? offset : { offset, length, position };
  // These two forms take a length that is given, but is no number, for 0.
  if (args.length > 1 && !(form === 'sync' && isObject))
    return { offset, length: length | 0, position };
  checkType(offset ?? {}, 'options', 'object');
  return { ...offset, length: offset?.length === undefined ? undefined : offset.length | 0 };
}

/** @type {(form: Form) => Row} */
const read =
  (form) =>
  (fd, target, ...rest) => {
    const isOptions =
      form !== 'sync' && typeof (target ?? {}) === 'object' && !ArrayBuffer.isView(target);
    const subject = isOptions ? (target?.buffer ?? Buffer.alloc(DEFAULT_READ_BYTES)) : target;
    const bytes = viewToBytes(subject, 'buffer');
    const { offset, length, position } = placeOfRead(form, isOptions ? [target] : rest);
    if (bytes.length === 0 && length) {
      throw invalidValue('buffer', subject, 'is empty and cannot be written');
    }
    const span = toSpan(bytes, offset, length);
    const from = typeof position === 'bigint' ? Number(position) : (position ?? CURRENT);
    return {
      operation: 'read',
      fd: toFd(fd),
      length: span.length,
      position: toInteger(from, 'position', CURRENT, Number.MAX_SAFE_INTEGER),
      subject,
      finish(outcome) {
        span.set(outcome.bytes);
        return outcome.bytes.length;
      },
    };
  };

/** @param {string} text @param {any} encoding an unknown one is taken for UTF-8 */
function encodeForWrite(text, encoding) {
  if (/^hex$/i.test(encoding) && text.length % 2 !== 0) {
    throw invalidValue('encoding', encoding, `is invalid for data of length ${text.length}`);
  }
  return Buffer.from(text, Buffer.isEncoding(encoding) ? encoding : 'utf8');
}

/** Unlike read(), this passes over a length or a position that it cannot use. @type {Row} */
function write(fd, subject, offset, length, position) {
  /** @type {Uint8Array} */
  let bytes;
  if (typeof subject === 'string') {
    [bytes, position] = [encodeForWrite(subject, length), offset];
  } else {
    if (typeof offset === 'object') ({ offset, length, position } = offset ?? {});
    bytes = toSpan(
      toBytes(subject, 'buffer'),
      offset,
      typeof length === 'number' ? length : undefined,
    );
  }
  return {
    operation: 'write',
    fd: toFd(fd),
    bytes,
    position: Number.isSafeInteger(position) && position >= 0 ? position : CURRENT,
    subject,
    finish: ({ result }) => result,
  };
}

module.exports = { FILE_MODE, read, readFile, write, writeFile };
