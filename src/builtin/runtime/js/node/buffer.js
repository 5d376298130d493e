// The `buffer` module.
'use strict';

const { lazy } = require('../core/native');
const { defineMissing } = require('../core/unsupported');
const { bytesOf, codecOf, findCodec, unfinishedUtf8 } = require('../shared/encodings');
const { checkType, invalidArgType, invalidValue, outOfRange } = require('../shared/errors');

const INSPECT_MAX_BYTES = 50;
const MAX_LENGTH = Number.MAX_SAFE_INTEGER;
/** V8's limit, which is below the engine's. */
const MAX_STRING_LENGTH = 2 ** 29 - 24;

/** @param {unknown} value @returns {value is ArrayBuffer} */
function isArrayBuffer(value) {
  return value instanceof ArrayBuffer || require('../shared/types').isSharedArrayBuffer(value);
}

/** @param {unknown} value @param {string} name */
function checkBytes(value, name) {
  if (!(value instanceof Uint8Array)) {
    throw invalidArgType(name, 'an instance of Buffer or Uint8Array', value);
  }
}

/**
 * What fill() and the searches take.
 * @param {string | number | Uint8Array} value
 * @param {unknown} encoding
 */
function patternOf(value, encoding) {
  if (typeof value === 'string') return codecOf(encoding).encode(value);
  return value instanceof Uint8Array ? value : Uint8Array.of(value);
}

/**
 * Parts the optional numbers from the encoding that may follow any of them.
 * @param {any[]} args
 */
function splitEncoding(args) {
  const given = args.findIndex((arg) => typeof arg === 'string');
  return given < 0 ? { numbers: args } : { numbers: args.slice(0, given), encoding: args[given] };
}

/**
 * @param {Uint8Array} bytes
 * @param {any} value
 * @param {any[]} args
 * @param {1 | -1} step
 */
function search(bytes, value, args, step) {
  const { numbers, encoding } = splitEncoding(args);
  const pattern = patternOf(value, encoding);
  const last = bytes.length - pattern.length;
  const given = Math.trunc(numbers[0] ?? (step > 0 ? 0 : bytes.length));
  const from = given < 0 ? given + bytes.length : given;
  for (
    let at = step > 0 ? Math.max(from, 0) : Math.min(from, last);
    at >= 0 && at <= last;
    at += step
  ) {
    let matched = 0;
    while (matched < pattern.length && bytes[at + matched] === pattern[matched]) matched++;
    if (matched === pattern.length) return at;
  }
  return -1;
}

// @ts-expect-error: from() and slice() differ from Uint8Array's, as they do in Node.
class Buffer extends Uint8Array {
  /**
   * @param {any} value
   * @param {any} [encodingOrOffset]
   * @param {number} [length]
   */
  constructor(value, encodingOrOffset, length) {
    const content = typeof value === 'string' ? codecOf(encodingOrOffset).encode(value) : value;
    super(content, encodingOrOffset, length);
  }

  /**
   * @param {any} value
   * @param {string | number} [encodingOrOffset]
   * @param {number} [length]
   * @returns {Buffer}
   */
  static from(value, encodingOrOffset, length) {
    if (value instanceof String) return new Buffer(value.valueOf(), encodingOrOffset);
    if (value?.type === 'Buffer' && Array.isArray(value.data)) return new Buffer(value.data);
    const isList = typeof value !== 'function' && value?.length !== undefined;
    if (isList || isArrayBuffer(value)) return new Buffer(value, encodingOrOffset, length);
    const error = invalidArgType(
      '',
      'of type string or an instance of Buffer, ArrayBuffer, or Array or an Array-like Object',
      value,
    );
    error.message = error.message.replace('""', 'first');
    throw error;
  }

  /**
   * @param {number} size
   * @param {string | number | Uint8Array} [fill]
   * @param {string} [encoding]
   */
  static alloc(size, fill, encoding) {
    checkType(size, 'size', 'number');
    if (!(size >= 0 && size <= MAX_LENGTH))
      throw outOfRange('size', `>= 0 && <= ${MAX_LENGTH}`, size);
    const buffer = new Buffer(size);
    return fill && size > 0 ? buffer.fill(fill, 0, buffer.length, encoding) : buffer;
  }

  /** @param {number} size */
  static allocUnsafe(size) {
    return Buffer.alloc(size);
  }

  static poolSize = 8192;

  static allocUnsafeSlow = Buffer.allocUnsafe;

  /** @param {unknown} value @returns {value is Buffer} */
  static isBuffer(value) {
    return value instanceof Buffer;
  }

  /** @param {unknown} name */
  static isEncoding(name) {
    return findCodec(name) !== undefined;
  }

  /** @param {unknown} value @param {string} [encoding] */
  static byteLength(value, encoding) {
    if (typeof value === 'string') return codecOf(encoding).encode(value).length;
    if (ArrayBuffer.isView(value) || isArrayBuffer(value)) return value.byteLength;
    throw invalidArgType('string', 'of type string or an instance of Buffer or ArrayBuffer', value);
  }

  /** @param {Uint8Array[]} list @param {number} [length] */
  static concat(list, length) {
    if (!Array.isArray(list)) throw invalidArgType('list', 'an instance of Array', list);
    list.forEach((part, i) => checkBytes(part, `list[${i}]`));
    const whole = Buffer.alloc(length ?? list.reduce((sum, part) => sum + part.length, 0));
    let offset = 0;
    for (const part of list) offset += Buffer.prototype.copy.call(part, whole, offset);
    return whole;
  }

  /** @param {Uint8Array} a @param {Uint8Array} b */
  static compare(a, b) {
    checkBytes(a, 'buf1');
    checkBytes(b, 'buf2');
    for (let i = 0; i < a.length && i < b.length; i++) {
      if (a[i] !== b[i]) return Math.sign(a[i] - b[i]);
    }
    return Math.sign(a.length - b.length);
  }

  /** @param {string} [encoding] */
  toString(encoding, start = 0, end = this.length) {
    return codecOf(encoding).decode(bytesOf(this).subarray(Math.max(start, 0), Math.max(end, 0)));
  }

  get offset() {
    return this.byteOffset;
  }

  get parent() {
    return this.buffer;
  }

  toJSON() {
    return { type: 'Buffer', data: [...this] };
  }

  /** @param {Uint8Array} other */
  equals(other) {
    checkBytes(other, 'otherBuffer');
    return Buffer.compare(this, other) === 0;
  }

  /**
   * @param {Uint8Array} other
   * @param {number[]} bounds the start and end in `other`, then in this
   */
  compare(other, ...bounds) {
    checkBytes(other, 'target');
    return Buffer.compare(
      this.subarray(bounds[2], bounds[3]),
      other.subarray(bounds[0], bounds[1]),
    );
  }

  /** @param {Uint8Array} target */
  copy(target, targetStart = 0, start = 0, end = this.length) {
    checkBytes(target, 'target');
    if (targetStart >= target.length) return 0;
    const part = this.subarray(start, Math.min(end, start + target.length - targetStart));
    target.set(part, targetStart);
    return part.length;
  }

  /**
   * Shares the memory, unlike a typed array's.
   * @param {number} [start]
   * @param {number} [end]
   */
  slice(start, end) {
    return this.subarray(start, end);
  }

  /** @param {string} text @param {any[]} args offset, length and encoding, each optional */
  write(text, ...args) {
    checkType(text, 'string', 'string');
    const { numbers, encoding } = splitEncoding(args);
    const [offset = 0, length = this.length] = numbers;
    if (offset < 0 || offset > this.length)
      throw outOfRange('offset', `>= 0 && <= ${this.length}`, offset);
    const codec = codecOf(encoding);
    let bytes = codec.encode(text).subarray(0, Math.min(length, this.length - offset));
    if (codec === codecOf('utf8')) bytes = bytes.subarray(0, bytes.length - unfinishedUtf8(bytes));
    this.set(bytes, offset);
    return bytes.length;
  }

  /**
   * @param {string | number | Uint8Array} value
   * @param {any[]} args offset, end and encoding, each optional
   */
  fill(value, ...args) {
    const { numbers, encoding } = splitEncoding(args);
    const pattern = patternOf(value || 0, encoding);
    if (pattern.length === 0) {
      throw invalidValue('value', value);
    }
    const part = this.subarray(numbers[0], numbers[1]);
    for (let i = 0; i < part.length; i++) part[i] = pattern[i % pattern.length];
    return this;
  }

  /** @param {string | number | Uint8Array} value @param {any[]} args offset and encoding */
  indexOf(value, ...args) {
    return search(this, value, args, 1);
  }

  /** @param {string | number | Uint8Array} value @param {any[]} args */
  lastIndexOf(value, ...args) {
    return search(this, value, args, -1);
  }

  /** @param {string | number | Uint8Array} value @param {any[]} args */
  includes(value, ...args) {
    return search(this, value, args, 1) >= 0;
  }

  [Symbol.for('nodejs.util.inspect.custom')]() {
    return `<Buffer ${require('../shared/inspect/shapes').showBytes(this, INSPECT_MAX_BYTES)}>`;
  }
}
require('./buffer-numbers').defineNumberMethods(Buffer.prototype);

// Undocumented, but packages use these wherever they find them, and so a stand-in will not do.
/** @type {Record<string, (this: any, ...args: any[]) => unknown>} */
const extras = { inspect: Reflect.get(Buffer.prototype, Symbol.for('nodejs.util.inspect.custom')) };
for (const encoding of ['ascii', 'base64', 'base64url', 'hex', 'latin1', 'ucs2', 'utf8']) {
  extras[`${encoding}Slice`] = function (start, end) {
    return Buffer.prototype.toString.call(this, encoding, start, end);
  };
  extras[`${encoding}Write`] = function (text, offset, length) {
    return Buffer.prototype.write.call(this, text, offset, length, encoding);
  };
}
for (const [name, value] of Object.entries(extras)) {
  Object.defineProperty(Buffer.prototype, name, { value, writable: true, configurable: true });
}
defineMissing(Buffer, 'Buffer');
defineMissing(Buffer.prototype, 'buf');

module.exports = {
  Buffer,
  constants: { MAX_LENGTH, MAX_STRING_LENGTH },
  INSPECT_MAX_BYTES,
  kMaxLength: MAX_LENGTH,
  kStringMaxLength: MAX_STRING_LENGTH,
};
lazy(module.exports, 'atob', () => require('../shared/text').atob, true);
lazy(module.exports, 'btoa', () => require('../shared/text').btoa, true);
defineMissing(module.exports, 'buffer');
