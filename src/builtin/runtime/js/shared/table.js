// The box that console.table draws.
'use strict';

const { invalidArgType } = require('./errors');
const { inspect } = require('./inspect/inspect');
const { widthOf } = require('./inspect/layout');
const types = require('./types');

/**
 * A heading and its cells, with holes where a row has none.
 * @typedef {[string, string[]]} Column
 */

/** An object with more keys than this is only named in its cell. */
const MAX_CELL_KEYS = 2;

/** @param {unknown} value */
function cell(value) {
  const isRecord = typeof value === 'object' && value !== null && !Array.isArray(value);
  const depth = isRecord && Object.keys(value).length > MAX_CELL_KEYS ? -1 : 0;
  return inspect(value, { depth, maxArrayLength: 3, breakLength: Infinity });
}

/** @param {Map<unknown, unknown> | Set<unknown>} collection @returns {Column[]} */
function collectionColumns(collection) {
  const values = Array.from(collection.values(), cell);
  /** @type {Column[]} */
  const columns = [['(iteration index)', values.map((_, i) => `${i}`)]];
  if (types.isMap(collection)) columns.push(['Key', Array.from(collection.keys(), cell)]);
  return [...columns, ['Values', values]];
}

/**
 * @param {any} data
 * @param {string[] | undefined} wanted
 * @returns {Column[]}
 */
function recordColumns(data, wanted) {
  const index = Object.keys(data);
  /**
   * An object rather than a map, so that numbered columns come first.
   * @type {Record<string, string[]>}
   */
  const cells = Object.create(null);
  /** @type {string[]} */
  const primitives = [];
  index.forEach((name, row) => {
    const item = data[name];
    const isPrimitive = Object(item) !== item;
    if (isPrimitive && !wanted) {
      primitives[row] = cell(item);
      return;
    }
    for (const key of wanted ?? Object.keys(item)) {
      cells[key] ??= [];
      if (!isPrimitive && Object.hasOwn(item, key)) cells[key][row] = cell(item[key]);
    }
  });
  /** @type {Column[]} */
  const columns = [['(index)', index], ...Object.entries(cells)];
  return primitives.length > 0 ? [...columns, ['Values', primitives]] : columns;
}

/** @param {any} data an object @param {string[]} [wanted] the columns to show */
function draw(data, wanted) {
  if (wanted !== undefined && !Array.isArray(wanted)) {
    throw invalidArgType('properties', 'an instance of Array', wanted);
  }
  const isCollection = types.isMap(data) || types.isSet(data);
  const columns = isCollection ? collectionColumns(data) : recordColumns(data, wanted);
  const widths = columns.map(([heading, cells]) =>
    cells.reduce((most, text) => Math.max(most, widthOf(text)), widthOf(heading)),
  );
  /** @param {string} joints the left, inner and right ones */
  const rule = ([left, inner, right]) =>
    left + widths.map((width) => '─'.repeat(width + 2)).join(inner) + right;
  /** @param {string[]} texts */
  const row = (texts) =>
    `│ ${texts.map((text, i) => text + ' '.repeat(widths[i] - widthOf(text))).join(' │ ')} │`;
  return [
    rule('┌┬┐'),
    row(columns.map(([heading]) => heading)),
    rule('├┼┤'),
    ...columns[0][1].map((_, i) => row(columns.map(([, cells]) => cells[i] ?? ''))),
    rule('└┴┘'),
  ].join('\n');
}

/** @type {typeof draw} */
exports.drawTable = (data, wanted) => require('../core/library').offClock(() => draw(data, wanted));
