// Well-formed strings, and RegExp.escape.
'use strict';

const LONE_SURROGATES = /\p{Cs}/gu;
/** @type {Record<string, string>} */
const CONTROL_LETTERS = { '\t': 't', '\n': 'n', '\v': 'v', '\f': 'f', '\r': 'r' };

/** @param {string} character */
function escapeCharacter(character) {
  if (/[$()*+./?[\\\]^{|}]/.test(character)) return `\\${character}`;
  if (character in CONTROL_LETTERS) return `\\${CONTROL_LETTERS[character]}`;
  const hex = character.charCodeAt(0).toString(16);
  return hex.length <= 2 ? `\\x${hex}` : `\\u${hex.padStart(4, '0')}`;
}

exports.string = {
  isWellFormed() {
    return `${this}`.search(LONE_SURROGATES) < 0;
  },
  toWellFormed() {
    return `${this}`.replace(LONE_SURROGATES, '\ufffd');
  },
};

exports.regExp = {
  /** @param {string} text */
  escape(text) {
    if (typeof text !== 'string') throw new TypeError('The argument must be a string');
    // A leading letter or digit could join an escape that comes before it in a pattern.
    return text.replace(/^[a-zA-Z\d]|[!-/:-@[-^`{-~\s\p{Cs}]/gu, escapeCharacter);
  },
};
