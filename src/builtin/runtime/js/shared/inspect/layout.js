// Where the lines of a printed object break. The numbers here are what it takes to break where
// Node does.
'use strict';

const native = require('../../core/library');

/**
 * @typedef {object} Block an object whose entries are already text
 * @property {string} label what stands before the opening: '[Function: f]', '<ref *1>', a stack
 * @property {string} open such as 'Map(2) {'
 * @property {string} close
 * @property {string[]} entries
 * @property {ArrayLike<unknown>} [list] the array behind the entries, which may then form columns
 * @property {number} height how many levels deep its last expanded descendant is
 */

/** @typedef {import('./inspect').Options} Options */

/** Room kept on a line for the key that comes before a value. */
const KEY_ALLOWANCE = 10;
/** A list of up to this many entries is never set in columns. */
const MAX_UNGROUPED = 6;
const MAX_COLUMNS = 15;
/** How much taller a character is than wide: columns aim at a square block. */
const CELL_ASPECT = 2.5;
const SEPARATOR = ', ';

/** @param {string} text */
function withoutStyles(text) {
  // eslint-disable-next-line no-control-regex
  return text.replace(/\x1b\[[\d;?]*[a-zA-Z]/g, '');
}

/**
 * The columns that `text` takes on a terminal.
 * @param {string} text
 * @returns {number}
 */
function widthOf(text) {
  if (/^[ -~]*$/.test(text)) return text.length;
  return native.width(withoutStyles(text));
}

/**
 * How many columns suit entries of these widths; 1 if they are too long or too uneven.
 * @param {number[]} widths
 * @param {number} entryCount which also counts a closing "... more items"
 * @param {number} room
 */
function countColumns(widths, entryCount, room) {
  const widest = widths.reduce((a, b) => Math.max(a, b));
  const pitch = widest + SEPARATOR.length;
  const total = widths.reduce((sum, width) => sum + width + SEPARATOR.length, 0);
  if (pitch * 3 >= room || (total / pitch <= 5 && widest > 6)) return 1;
  const typical = Math.max(pitch - 3 - Math.sqrt(pitch - total / entryCount), 1);
  const square = Math.round(Math.sqrt(CELL_ASPECT * typical * widths.length) / typical);
  return Math.min(square, Math.floor(room / pitch), MAX_COLUMNS);
}

/**
 * The entries of a long list as rows of aligned columns, or as they were.
 * @param {string[]} entries
 * @param {ArrayLike<unknown>} list
 * @param {Options} options
 * @param {number} indent
 */
function setInColumns(entries, list, options, indent) {
  const cells = entries.length > options.maxArrayLength ? entries.slice(0, -1) : entries;
  const widths = cells.map(widthOf);
  const fitting = countColumns(widths, entries.length, options.breakLength - indent);
  const columns = Math.min(fitting, Number(options.compact) * 4);
  if (columns <= 1) return entries;

  const columnWidths = new Array(columns).fill(0);
  widths.forEach((width, i) => {
    columnWidths[i % columns] = Math.max(columnWidths[i % columns], width);
  });
  const alignsRight = entries.every((_, i) => ['number', 'bigint'].includes(typeof list[i]));
  const rows = [];
  for (let first = 0; first < cells.length; first += columns) {
    const row = cells.slice(first, first + columns).map((text, column, { length }) => {
      const gap = ' '.repeat(columnWidths[column] - widths[first + column]);
      if (column === length - 1) return alignsRight ? gap + text : text;
      return alignsRight ? gap + text + SEPARATOR : text + SEPARATOR + gap;
    });
    rows.push(row.join(''));
  }
  return [...rows, ...entries.slice(cells.length)];
}

/**
 * @param {Block} block
 * @param {Options} options
 * @param {number} indent
 */
function fitsOneLine({ label, open, entries }, options, indent) {
  let length = indent + label.length + open.length + KEY_ALLOWANCE;
  for (const entry of entries) {
    length += (options.colors ? withoutStyles(entry) : entry).length + SEPARATOR.length;
    if (entry.includes('\n')) return false;
  }
  return length <= options.breakLength && !label.includes('\n');
}

/**
 * @param {Block} block
 * @param {Options} options
 * @param {number} indent
 */
function layOut(block, options, indent) {
  const { label, open, close, entries, list, height } = block;
  const start = label ? `${label} ${open}` : open;
  const levels = options.compact === true ? Infinity : Number(options.compact);
  const mayGroup = list && options.compact !== true && entries.length > MAX_UNGROUPED;
  const lines = mayGroup ? setInColumns(entries, list, options, indent) : entries;
  if (lines === entries && height < levels && fitsOneLine(block, options, indent)) {
    return `${start} ${entries.join(SEPARATOR)} ${close}`;
  }
  const newline = `\n${' '.repeat(indent)}`;
  return `${start}${newline}  ${lines.join(`,${newline}  `)}${newline}${close}`;
}

module.exports = { layOut, widthOf, withoutStyles };
