// How strings, numbers, symbols and property keys are printed.
'use strict';

/** @typedef {import('./inspect').Options} Options */

/** A string no longer than this stays on one line, whatever newlines it holds. */
const MAX_UNSPLIT_LENGTH = 16;
/** @type {Record<string, string>} */
const SHORT_ESCAPES = { '\b': 'b', '\t': 't', '\n': 'n', '\f': 'f', '\r': 'r', '\\': '\\' };

/** @param {string} character */
function escapeCharacter(character) {
  if (character in SHORT_ESCAPES) return `\\${SHORT_ESCAPES[character]}`;
  const hex = character.charCodeAt(0).toString(16);
  return hex.length > 2 ? `\\u${hex}` : `\\x${hex.toUpperCase().padStart(2, '0')}`;
}

/**
 * Escapes controls, backslashes and lone surrogates.
 * @param {string} text
 */
function escape(text) {
  return text.replace(/[\p{Cc}\p{Cs}\\]/gu, escapeCharacter);
}

/**
 * Puts `text` in the first kind of quotes that it does not hold.
 * @param {string} text
 */
function quote(text) {
  const body = escape(text);
  if (!text.includes("'")) return `'${body}'`;
  if (!text.includes('"')) return `"${body}"`;
  if (!text.includes('`') && !text.includes('${')) return `\`${body}\``;
  return `'${body.replaceAll("'", "\\'")}'`;
}

/**
 * Such as '... 3 more items'.
 * @param {number} count
 * @param {string} noun
 */
function more(count, noun) {
  return `... ${count} more ${noun}${count === 1 ? '' : 's'}`;
}

/**
 * @param {string} text
 * @param {Options} options
 * @param {number} indent
 */
function showString(text, options, indent) {
  const kept = text.slice(0, options.maxStringLength);
  const isLong =
    options.compact !== true &&
    kept.length > Math.max(MAX_UNSPLIT_LENGTH, options.breakLength - indent - 4);
  const lines = isLong ? kept.split(/(?<=\n)/) : [kept];
  const quoted = lines.map((line) => options.stylize(quote(line), 'string'));
  const rest = kept.length < text.length ? more(text.length - kept.length, 'character') : '';
  return quoted.join(` +\n${' '.repeat(indent + 2)}`) + rest;
}

/** @param {string} digits */
function separateThousands(digits) {
  if (digits.includes('e')) return digits;
  const [whole, fraction] = digits.split('.');
  const grouped = whole.replace(/\B(?=(\d{3})+$)/g, '_');
  return fraction ? `${grouped}.${fraction.replace(/\d{3}(?=\d)/g, '$&_')}` : grouped;
}

/**
 * @param {unknown} value no object
 * @param {Options} options
 * @param {number} indent
 */
function showPrimitive(value, options, indent) {
  if (typeof value === 'string') return showString(value, options, indent);
  let text = Object.is(value, -0) ? '-0' : String(value);
  if (options.numericSeparator && typeof value !== 'symbol') text = separateThousands(text);
  if (typeof value === 'bigint') text += 'n';
  return options.stylize(text, value === null ? 'null' : typeof value);
}

/**
 * @param {string | symbol} key
 * @param {boolean} enumerable
 * @param {Options} options
 */
function showKey(key, enumerable, { stylize }) {
  let text;
  if (typeof key === 'symbol') text = stylize(escape(key.toString()), 'symbol');
  else if (key === '__proto__') return "['__proto__']";
  else text = /^[a-zA-Z_]\w*$/.test(key) ? key : stylize(quote(key), 'string');
  return enumerable ? text : `[${text}]`;
}

module.exports = { more, showKey, showPrimitive };
