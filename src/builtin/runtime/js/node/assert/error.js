// AssertionError, and the message that it words from the two values.
'use strict';

const { refuseOptions } = require('../../core/unsupported');
const { checkType } = require('../../shared/errors');
const { inspect } = require('../../shared/inspect/inspect');

/** Two values whose text is no longer than this together are shown as "a !== b". */
const MAX_INLINE_LENGTH = 12;
/** A caret marks where two strings part, if they fit a line together. */
const MAX_CARET_LENGTH = 80;
/** Past this many pairs of lines, a diff gives up on finding the lines in common. */
const MAX_DIFF_CELLS = 1_000_000;

/** @type {Record<string, string>} */
const HEADINGS = {
  strictEqual: 'Expected values to be strictly equal:',
  deepStrictEqual: 'Expected values to be strictly deep-equal:',
  partialDeepStrictEqual: 'Expected values to be partially and strictly deep-equal:',
  notStrictEqual: 'Expected "actual" to be strictly unequal to:',
  notDeepStrictEqual: 'Expected "actual" not to be strictly deep-equal to:',
};

/**
 * One property to a line, so that a diff can point at it.
 * @param {unknown} value
 */
function spell(value) {
  const options = {
    compact: false,
    customInspect: false,
    depth: 1000,
    sorted: true,
    getters: true,
  };
  return inspect(value, { ...options, maxArrayLength: Infinity });
}

/** @param {string[]} actual @param {string[]} expected */
function diffLines(actual, expected) {
  /**
   * A line is the same with or without the comma that a later sibling gives it.
   * @param {number} i
   * @param {number} j
   */
  const same = (i, j) => actual[i].replace(/,$/, '') === expected[j].replace(/,$/, '');
  // shared[i][j] is how many lines the two have in common from those lines on.
  /** @type {number[][]} */
  const shared = [];
  for (
    let i = actual.length - 1;
    i >= 0 && actual.length * expected.length <= MAX_DIFF_CELLS;
    i--
  ) {
    shared[i] = [];
    for (let j = expected.length - 1; j >= 0; j--) {
      shared[i][j] = same(i, j) ? 1 + at(i + 1, j + 1) : Math.max(at(i + 1, j), at(i, j + 1));
    }
  }
  /** @param {number} i @param {number} j */
  function at(i, j) {
    return shared[i]?.[j] ?? 0;
  }

  const lines = [];
  for (let i = 0, j = 0; i < actual.length || j < expected.length;) {
    const hasBoth = i < actual.length && j < expected.length;
    if (hasBoth && same(i, j)) {
      lines.push(`  ${actual[i].endsWith(',') ? actual[i] : expected[j]}`);
      i++;
      j++;
    } else if (hasBoth ? at(i + 1, j) >= at(i, j + 1) : i < actual.length) {
      lines.push(`+ ${actual[i++]}`);
    } else {
      lines.push(`- ${expected[j++]}`);
    }
  }
  return lines.join('\n');
}

/** @param {string} a @param {string} b */
function caretLine(a, b) {
  let index = 0;
  while (index < a.length && a[index] === b[index]) index++;
  const helps = index > 2 && index < a.length && a.length + b.length <= MAX_CARET_LENGTH;
  return helps ? `\n${' '.repeat(index + 2)}^` : '';
}

/**
 * @param {unknown} actual
 * @param {unknown} expected
 * @param {string} operator
 * @param {string} [message]
 */
function describeDifference(actual, expected, operator, message) {
  const [a, b] = [spell(actual), spell(expected)];
  const objects = [actual, expected].filter((value) => Object(value) === value).length;
  const strings = [actual, expected].filter((value) => typeof value === 'string').length;
  if (a === b)
    return `${message ?? 'Values have same structure but are not reference-equal:'}\n\n${a}\n`;

  const isByReference = operator === 'strictEqual' && objects === 2;
  const heading =
    message ??
    (isByReference ? 'Expected "actual" to be reference-equal to "expected":' : HEADINGS[operator]);
  const isOneLine = objects < 2 && !`${a}${b}`.includes('\n');
  const isShort =
    a.length + b.length - 2 * strings <= MAX_INLINE_LENGTH && (actual !== 0 || expected !== 0);
  if (isOneLine && isShort) return `${heading}\n\n${a} !== ${b}\n`;
  const caret = isOneLine && strings === 2 ? caretLine(a, b) : '';
  return `${heading}\n+ actual - expected\n\n${diffLines(a.split('\n'), b.split('\n'))}${caret}\n`;
}

/** @param {unknown} value @param {string} operator */
function describeSameness(value, operator) {
  const text = spell(value);
  const isByReference = operator === 'notStrictEqual' && Object(value) === value;
  const heading = isByReference
    ? 'Expected "actual" not to be reference-equal to "expected":'
    : HEADINGS[operator];
  if (text.includes('\n')) return `${heading}\n\n${text}\n`;
  return `${heading}${text.length > 5 ? '\n\n' : ' '}${text}`;
}

/**
 * @param {unknown} actual
 * @param {unknown} expected
 * @param {string} operator
 * @param {string} [message]
 */
function describe(actual, expected, operator, message) {
  if (operator in HEADINGS && !operator.startsWith('not')) {
    return describeDifference(actual, expected, operator, message);
  }
  if (message !== undefined) return message;
  if (operator in HEADINGS) return describeSameness(actual, operator);
  const [a, b] = [spell(actual), spell(expected)];
  if (operator === 'deepEqual') {
    return `Expected values to be loosely deep-equal:\n\n${a}\n\nshould loosely deep-equal\n\n${b}`;
  }
  if (operator === 'notDeepEqual')
    return `Expected "actual" not to be loosely deep-equal to:\n\n${a}`;
  return `${a} ${operator} ${b}`;
}

class AssertionError extends Error {
  /**
   * @param {{ actual?: unknown, expected?: unknown, operator?: string, message?: unknown }} options
   */
  constructor(options) {
    checkType(options, 'options', 'object');
    refuseOptions(options, 'assert.AssertionError');
    const { actual, expected, operator } = options;
    const message =
      options.message === undefined || options.message === null
        ? undefined
        : String(options.message);
    super(describe(actual, expected, `${operator}`, message));
    this.generatedMessage = !message;
    Object.assign(this, { code: 'ERR_ASSERTION', actual, expected, operator, diff: 'simple' });
    const stack = `${this}${this.stack?.match(/(\n {4}at .*)*$/)?.[0] ?? ''}`;
    Object.defineProperty(this, 'stack', { value: stack, writable: true, configurable: true });
  }

  toString() {
    return `${this.name} [ERR_ASSERTION]: ${this.message}`;
  }

  /**
   * The message has already shown the two values in full.
   * @param {number} _
   * @param {object} options
   */
  [inspect.custom](_, options) {
    return inspect(this, { ...options, customInspect: false, depth: 0 });
  }
}
Object.defineProperty(AssertionError.prototype, 'name', {
  value: 'AssertionError',
  writable: true,
});

module.exports = { AssertionError };
