// Text to bytes and back, in each of the encodings that Node names.
'use strict';

const { decodeUtf8, encodeUtf8 } = require('../core/native');
const { codedError } = require('./errors');

/** @typedef {{ encode(text: string): Uint8Array, decode(bytes: Uint8Array): string }} Codec */

const LETTERS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789';
/** How many characters to make in one call, well below the engine's limit on arguments. */
const CHUNK_LENGTH = 8192;

/** @param {Uint8Array | Uint16Array} codes */
function fromCodes(codes) {
  let text = '';
  for (let i = 0; i < codes.length; i += CHUNK_LENGTH) {
    text += String.fromCharCode(...codes.subarray(i, i + CHUNK_LENGTH));
  }
  return text;
}

/** @param {string} text */
function toCodes(text) {
  const codes = new Uint16Array(text.length);
  for (let i = 0; i < text.length; i++) codes[i] = text.charCodeAt(i);
  return codes;
}

/**
 * Takes either alphabet, skips what belongs to neither, and stops at padding.
 * @param {string} text
 */
function readBase64(text) {
  const digits = text
    .split('=')[0]
    .replaceAll('-', '+')
    .replaceAll('_', '/')
    .replace(/[^A-Za-z\d+/]/g, '');
  const alphabet = `${LETTERS}+/`;
  const bytes = new Uint8Array(Math.floor((digits.length * 3) / 4));
  for (let i = 0; i < bytes.length; i++) {
    const first = Math.floor((i * 4) / 3);
    const bits = (alphabet.indexOf(digits[first]) << 6) | alphabet.indexOf(digits[first + 1]);
    bytes[i] = bits >> (4 - 2 * (i % 3));
  }
  return bytes;
}

/**
 * @param {string} alphabet
 * @param {string} padding
 * @returns {Codec}
 */
function base64(alphabet, padding) {
  return {
    encode: readBase64,
    decode(bytes) {
      let text = '';
      for (let i = 0; i < bytes.length; i += 3) {
        const bits = (bytes[i] << 16) | (bytes[i + 1] << 8) | bytes[i + 2];
        for (let digit = 0; digit < 4; digit++) {
          text += i + digit <= bytes.length ? alphabet[(bits >> (18 - 6 * digit)) & 63] : padding;
        }
      }
      return text;
    },
  };
}

/** @type {Codec} */
const latin1 = { encode: (text) => new Uint8Array(toCodes(text)), decode: fromCodes };
/** @type {Codec} */
const utf16le = {
  encode: (text) => new Uint8Array(toCodes(text).buffer),
  decode: (bytes) => fromCodes(new Uint16Array(new Uint8Array(bytes).buffer, 0, bytes.length >> 1)),
};

/**
 * By name, in lower case and without the hyphen.
 * @type {Map<string, Codec>}
 */
const CODECS = new Map(
  Object.entries({
    utf8: { encode: encodeUtf8, decode: decodeUtf8 },
    utf16le,
    ucs2: utf16le,
    latin1,
    binary: latin1,
    ascii: { ...latin1, decode: (bytes) => fromCodes(bytes.map((byte) => byte & 0x7f)) },
    base64: base64(`${LETTERS}+/`, '='),
    base64url: base64(`${LETTERS}-_`, ''),
    hex: {
      encode: (text) =>
        Uint8Array.from(text.match(/[\da-f]{2}/giy) ?? [], (pair) => parseInt(pair, 16)),
      decode: (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join(''),
    },
  }),
);

/** @param {unknown} name */
function findCodec(name) {
  return CODECS.get(`${name}`.toLowerCase().replace(/^(utf|ucs)-/, '$1'));
}

/**
 * UTF-8 if none is named.
 * @param {unknown} name
 */
function codecOf(name) {
  const codec = findCodec(name || 'utf8');
  if (!codec) throw codedError(TypeError, 'ERR_UNKNOWN_ENCODING', `Unknown encoding: ${name}`);
  return codec;
}

/**
 * How many bytes at the end begin a UTF-8 character and do not finish it.
 * @param {Uint8Array} bytes
 */
function unfinishedUtf8(bytes) {
  for (let count = 1; count <= Math.min(3, bytes.length); count++) {
    const leadingOnes = Math.clz32(~(bytes[bytes.length - count] << 24));
    if (leadingOnes !== 1) return leadingOnes > count && leadingOnes <= 4 ? count : 0;
  }
  return 0;
}

/**
 * The memory behind an ArrayBuffer or any view of one.
 * @param {ArrayBufferLike | ArrayBufferView} data
 */
function bytesOf(data) {
  if (!ArrayBuffer.isView(data)) return new Uint8Array(data);
  return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
}

module.exports = { bytesOf, codecOf, findCodec, unfinishedUtf8 };
