// Says why a file does not compile, naming the cause where it is a common accident of saving or
// pasting.
'use strict';

const { S_ } = require('./stored');

/** @import { Source } from './source' */
/** @typedef {Error & {lineNumber: number, columnNumber: number}} EngineError */
/** @typedef {{error: Error, line: number, column: number}} Explanation */

/** What word processors and blogs put in place of plain characters. */
const LOOKALIKES = [
  { pattern: /[‘’‚‛′]/, what: S_('a curly quote'), plain: S_("a straight one (')") },
  { pattern: /[“”„‟″]/, what: S_('a curly quote'), plain: S_('a straight one (")') },
  { pattern: /[‐-―−]/, what: S_('a typographic dash'), plain: S_('a minus sign (-)') },
  { pattern: /…/, what: S_('an ellipsis'), plain: S_('three dots (...)') },
  { pattern: /[\u200b\u2060\u00ad]/, what: S_('an invisible character'), plain: '' },
  { pattern: /[\uff01-\uff5e]/, what: S_('a full-width character'), plain: S_('the ASCII one') },
];

/** Syntax that Node 24 has, and that an older engine may not. */
const NEWER_SYNTAX = [
  { pattern: /\bwith\s*:?\s*\{\s*type\s*:/, what: S_('import attributes') },
  { pattern: /(^|[{(;])\s*(await\s+)?using\s+[\w$]+\s*=/, what: S_('using declarations') },
  { pattern: /\/[dgimsy]*v[dgimsy]*\s*[.,;)]/, what: S_('the v flag of regular expressions') },
];

/** What comes before the colon of a type annotation, and the declarations of types. */
const BEFORE_ANNOTATION = /(\b(const|let|var)\s+[\w$]+|[(,]\s*[\w$]+\??|\))\s*$/;
const TYPE_DECLARATION = /^\s*(export\s+)?(interface|enum|type)\s+[\w$]+\s*(<|\{|=|extends\b)/;

/** @param {string} text a line that does not parse @param {number} column */
function looksLikeTypeScript(text, column) {
  // The engine blames either the colon or the name before it.
  const [, name, colon] = text.slice(column - 1).match(/^([\w$]*\??)(:\s*[A-Za-z])?/) ?? [];
  const isAnnotated = colon && BEFORE_ANNOTATION.test(text.slice(0, column - 1) + name);
  return isAnnotated || TYPE_DECLARATION.test(text);
}

const STRAY_BRACE = "expected expression, got '}'";

/**
 * The engine blames a brace too many on the token before it, which may be lines away.
 * @param {string[]} lines
 * @param {number} line
 * @param {number} column
 */
function nextBrace(lines, line, column) {
  for (let index = line - 1; index < lines.length; index++) {
    const at = [...lines[index]].indexOf('}', index === line - 1 ? column : 0);
    if (at >= 0) return { line: index + 1, column: at + 1 };
  }
  return { line, column };
}

/** @param {Source} source @returns {Explanation | undefined} */
function explainEncoding({ text, goodText = '', badByte }) {
  // Text in UTF-16 has a NUL beside each ASCII character.
  if (/^\ufffd{0,2}(\0[^\0]|[^\0]\0){2}/.test(text)) {
    return { error: new SyntaxError('the file is UTF-16; save it as UTF-8'), line: 1, column: 1 };
  }
  if (badByte === undefined) return undefined;
  const before = goodText.split(/\r\n?|\n/);
  const byte = `0x${badByte.toString(16).toUpperCase()}`;
  return {
    error: new SyntaxError(`the file is not UTF-8 (the byte ${byte} is here); save it as UTF-8`),
    line: before.length,
    column: [...before[before.length - 1]].length + 1,
  };
}

/**
 * Of the errors from each way of reading the file, the one that got furthest is the one meant.
 * @param {Source} source
 * @param {EngineError[]} failures
 * @param {(source: Source, form: 'script') => unknown} compileAs
 */
function chooseFailure(source, failures, compileAs) {
  const furthest = failures.reduce((best, next) =>
    (next.lineNumber - best.lineNumber || next.columnNumber - best.columnNumber) > 0 ? next : best,
  );
  const isPastEnd = furthest.lineNumber > source.text.split('\n').length;
  if (!isPastEnd && !furthest.message.includes('after function body')) return furthest;
  // The complaint may be about the function around a CommonJS file, which the user never wrote.
  try {
    compileAs(source, 'script');
  } catch (error) {
    const plain = /** @type {EngineError} */ (error);
    if (!plain.message.includes('return not in function')) return plain;
  }
  return furthest;
}

/**
 * @param {Source} source
 * @param {string[]} lines
 * @param {unknown[]} failures
 * @param {(source: Source, form: 'script') => unknown} compileAs
 * @param {string} [unparsed] as in a Lack
 * @returns {Explanation}
 */
exports.explain = function (source, lines, failures, compileAs, unparsed) {
  const encoding = explainEncoding(source);
  if (encoding) return encoding;
  const failure = chooseFailure(source, /** @type {EngineError[]} */ (failures), compileAs);
  // What is missing at the end of a file is missing after its last character.
  let lastLine = lines.length;
  while (lastLine > 1 && lines[lastLine - 1].trim() === '') lastLine--;
  const line = Math.min(Math.max(failure.lineNumber, 1), lastLine);
  const column =
    line === failure.lineNumber
      ? Math.max(failure.columnNumber, 1)
      : [...lines[line - 1]].length + 1;
  const text = lines[line - 1];
  const isMisplaced = [...text][column - 1] !== '}' || !failures.includes(failure);
  if (failure.message === STRAY_BRACE && isMisplaced)
    return { error: failure, ...nextBrace(lines, line, column) };

  const newer = NEWER_SYNTAX.find(({ pattern }) => pattern.test(text));
  if (newer)
    return { error: require('./unsupported').unsupported(newer.what, { unparsed }), line, column };

  if (looksLikeTypeScript(text, column)) {
    failure.message = S_(
      '{error}. If this is TypeScript, it needs Node 22.18 or later, and if it is in a file, a name that ends in .ts',
      { error: failure.message },
    );
    return { error: failure, line, column };
  }

  // A string that a curly quote was meant to close is only noticed at the end of its line.
  const characters = [...text];
  const isOpenString = /string literal/.test(failure.message);
  for (let index = Math.min(column, characters.length) - 1; index >= 0; index--) {
    const character = characters[index];
    const lookalike = LOOKALIKES.find(({ pattern }) => pattern.test(character));
    if (lookalike) {
      const code = character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
      const { what, plain } = lookalike;
      const fact = S_('{character} (U+{code}) is {what}', { character, code, what });
      const advice = plain
        ? S_('replace it with {plain}', { plain })
        : S_('replace it with nothing');
      const message = `${fact}; ${advice}`;
      return { error: new SyntaxError(message), line, column: index + 1 };
    }
    if (!isOpenString) break;
  }
  return { error: failure, line, column };
};
