// Rewritten code, as text. Each insert stands between marks that JavaScript takes for white space,
// and none holds a line break, so the original can be had back from any piece. A last line holds the
// table of points that the inserts name.
'use strict';

const [OPEN, CLOSE] = ['\v\f', '\v'];
/** The text of an arrow function ends in the middle of one. */
const INSERT = /\v\f[^\v]*\v?/g;
/** Where such a function is quoted, more text follows that. */
const QUOTED_INSERT = /\v\f([^\v\n]*\v|[^\v\n]*\.x\(\)\}\}|[^\v\n]*)/g;
/** As node:assert quotes it. */
const ESCAPED_INSERT = /\\u000b\\f.*?(\\u000b|$)/gm;
/** A line of code with a row of carets under it, as Node prints above an error. */
const EXCERPT = /^(.*\v\f.*)\n([ \t]*\^+)$/gm;
const TABLE = '//loopscope ';
const LINE_END = /\r\n|[\n\r\u2028\u2029]/g;

/** Every name that the inserts declare begins so. `true.$l_` is frames.js, in whatever context. */
const PREFIX = '$l_';
/** How many of a call's are shown. */
const MAX_ARGUMENTS = 3;

/**
 * A function, or a statement in one. Positions count from 0, in the code before it was rewritten.
 * @typedef {object} Point
 * @property {number} line
 * @property {number} column
 * @property {number} from the column at which its code begins on that line
 * @property {number} [within] for a statement, the point of its function
 * @property {number} [shows] for a statement, an index into `lists`
 * @property {string | null} [name] for a function; null if it is computed
 * @property {boolean} [top] it is the body of the file
 * @property {boolean} [bare] nothing tells when it throws
 * @property {[line: number, column: number]} [end] of a function that can await
 * @property {boolean} [wraps] the top of the file calls it on the spot, as a compiler may wrap it all
 * @property {boolean} [generator]
 * @property {boolean} [yields] for a pause, that it is no `await`
 * @property {boolean} [iterates] a `for…of` may be what calls it
 */

/**
 * A variable in scope. Its value is the next that the statement passes, or what that returns
 * ('call'), or what the function's reader gives for a number.
 * @typedef {[name: string, how: 'value' | 'call' | number]} Shown
 */

/**
 * @typedef {object} Table
 * @property {Point[]} points
 * @property {Shown[][]} lists
 * @property {number} lineOffset what `vm` adds to V8's lines
 * @property {number} columnOffset and to the columns of the first
 */

/** @param {string} text */
const hasInserts = (text) => text.includes(OPEN);
/** @param {string} code */
const withoutInserts = (code) => code.replace(INSERT, '');

/**
 * @param {string} source
 * @param {{at: number, text: string}[]} inserts those at one position keep their order
 * @param {string} ending code to go after the last line
 * @param {Table} table
 */
function withInserts(source, inserts, ending, table) {
  let code = '';
  let done = -1;
  for (const { at, text } of inserts.sort((a, b) => a.at - b.at)) {
    if (at > done) code += (done < 0 ? '' : CLOSE) + source.slice(Math.max(done, 0), at) + OPEN;
    code += text;
    done = at;
  }
  code += done < 0 ? source : CLOSE + source.slice(done);
  const json = JSON.stringify(table).replace(/[\u2028\u2029]/g, ' ');
  return `${code}\n${OPEN}${ending}${TABLE}${json}${CLOSE}`;
}

/**
 * Where a position in rewritten text was. One in an insert is where that was put.
 * @type {(text: string, at: number) => number}
 */
const positionBefore = (text, at) =>
  withoutInserts(text.slice(0, text.startsWith(OPEN, at - 1) ? at - 1 : at)).length;

/**
 * Makes what Node says about rewritten code read as it would have of the original.
 * @param {string} text
 */
function tidy(text) {
  /** @type {(all: string, code: string, carets: string) => string} */
  const moveCarets = (_, code, carets) => {
    const from = positionBefore(code, carets.indexOf('^'));
    const count = Math.max(positionBefore(code, carets.length) - from, 1);
    const clean = withoutInserts(code);
    return `${clean}\n${clean.slice(0, from).replace(/[^\t]/g, ' ')}${'^'.repeat(count)}`;
  };
  return text.replace(EXCERPT, moveCarets).replace(QUOTED_INSERT, '').replace(ESCAPED_INSERT, '');
}

/** @param {string} text */
function lineStarts(text) {
  const starts = [0];
  for (const end of text.matchAll(LINE_END)) starts.push(end.index + end[0].length);
  return starts;
}

/** A script that V8 has compiled with inserts. Positions are V8's, from 0. */
class Rewritten {
  /** @type {Table | undefined} */
  #table;
  /** @type {number[] | undefined} */
  #starts;

  /** @param {string} code */
  constructor(code) {
    this.code = code;
  }

  /** @param {string | undefined} code */
  static from(code) {
    return code && hasInserts(code) && code.includes(TABLE) ? new Rewritten(code) : undefined;
  }

  /** What it was before. */
  get source() {
    return withoutInserts(this.code.slice(0, this.code.lastIndexOf(`\n${OPEN}`)));
  }

  /** @returns {Table} */
  get table() {
    if (this.#table) return this.#table;
    const from = this.code.lastIndexOf(`${TABLE}{"points"`) + TABLE.length;
    return (this.#table = JSON.parse(this.code.slice(from, this.code.indexOf(CLOSE, from))));
  }

  /** @type {(line: number, column: number) => {start: number, at: number}} indexes into the code */
  find(line, column) {
    const { lineOffset, columnOffset } = this.table;
    const start = (this.#starts ??= lineStarts(this.code))[line - lineOffset];
    return { start, at: start + column - (line === lineOffset ? columnOffset : 0) };
  }

  /** @type {(line: number, column: number) => number} */
  columnBefore(line, column) {
    const { start, at } = this.find(line, column);
    if (!(at > start)) return column;
    return column - (at - start) + positionBefore(this.code.slice(start, at + 1), at - start);
  }
}

module.exports = {
  hasInserts,
  lineStarts,
  MAX_ARGUMENTS,
  PREFIX,
  Rewritten,
  tidy,
  withInserts,
  withoutInserts,
};
