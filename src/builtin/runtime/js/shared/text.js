// TextEncoder and TextDecoder for UTF-8, atob and btoa.
'use strict';

const { decodeUtf8, encodeUtf8 } = require('../core/native');
const { S_ } = require('../core/stored');
const { unsupported } = require('../core/unsupported');
const { bytesOf, codecOf, unfinishedUtf8 } = require('./encodings');
const { codedError, invalidArgType } = require('./errors');

class TextEncoder {
  get encoding() {
    return 'utf-8';
  }

  encode(text = '') {
    return encodeUtf8(`${text}`);
  }

  /** @param {string} text @param {Uint8Array} target */
  encodeInto(text, target) {
    const fitting = encodeUtf8(text).subarray(0, target.length);
    const whole = fitting.subarray(0, fitting.length - unfinishedUtf8(fitting));
    target.set(whole);
    return { read: decodeUtf8(whole).length, written: whole.length };
  }
}

class TextDecoder {
  /** The start of a character that the last chunk of a stream cut off. */
  #held = new Uint8Array();
  #isAtStart = true;

  constructor(label = 'utf-8', { fatal = false, ignoreBOM = false } = {}) {
    if (!/^utf-?8$/i.test(label.trim()))
      throw unsupported(S_("a TextDecoder for '{label}'", { label }));
    this.encoding = 'utf-8';
    this.fatal = fatal;
    this.ignoreBOM = ignoreBOM;
  }

  /** @param {ArrayBuffer | ArrayBufferView} input */
  decode(input = new Uint8Array(), { stream = false } = {}) {
    if (!ArrayBuffer.isView(input) && !require('./types').isAnyArrayBuffer(input)) {
      throw invalidArgType('input', 'an instance of ArrayBuffer or ArrayBufferView', input);
    }
    const all = new Uint8Array(this.#held.length + input.byteLength);
    all.set(this.#held);
    all.set(bytesOf(input), this.#held.length);
    const whole = all.subarray(0, all.length - (stream ? unfinishedUtf8(all) : 0));
    this.#held = all.slice(whole.length);

    const text = decodeUtf8(whole);
    if (this.fatal && text.includes('\ufffd') && encodeUtf8(text).join() !== whole.join()) {
      const message = 'The encoded data was not valid for encoding utf-8';
      throw codedError(TypeError, 'ERR_ENCODING_INVALID_ENCODED_DATA', message);
    }
    const dropsMark = this.#isAtStart && !this.ignoreBOM && text.startsWith('\ufeff');
    this.#isAtStart = !stream || (this.#isAtStart && text === '');
    return dropsMark ? text.slice(1) : text;
  }
}

/** @param {string} message */
function invalidCharacter(message) {
  return new (require('./dom-exception').DOMException)(message, 'InvalidCharacterError');
}

/** @param {unknown} data */
function btoa(data) {
  if (/[\u0100-\uffff]/.test(`${data}`)) throw invalidCharacter('Invalid character');
  return codecOf('base64').decode(codecOf('latin1').encode(`${data}`));
}

/** @param {unknown} data */
function atob(data) {
  const text = `${data}`.replace(/[\t\n\f\r ]/g, '');
  const digits = text.length % 4 === 0 ? text.replace(/==?$/, '') : text;
  if (/[^A-Za-z\d+/]/.test(digits)) throw invalidCharacter('Invalid character');
  if (digits.length % 4 === 1) {
    throw invalidCharacter('The string to be decoded is not correctly encoded.');
  }
  return codecOf('latin1').decode(codecOf('base64').encode(digits));
}

module.exports = { atob, btoa, TextDecoder, TextEncoder };
