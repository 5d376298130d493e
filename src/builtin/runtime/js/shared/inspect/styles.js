// Terminal colours, for util.styleText and for util.inspect's `colors` option.
'use strict';

/**
 * The codes that turn each style on and off.
 * @type {Record<string, [number, number]>}
 */
const colors = {
  reset: [0, 0],
  bold: [1, 22],
  dim: [2, 22],
  italic: [3, 23],
  underline: [4, 24],
  blink: [5, 25],
  inverse: [7, 27],
  hidden: [8, 28],
  strikethrough: [9, 29],
  doubleunderline: [21, 24],
  framed: [51, 54],
  overlined: [53, 55],
  gray: [90, 39],
  bgGray: [100, 49],
};
['Black', 'Red', 'Green', 'Yellow', 'Blue', 'Magenta', 'Cyan', 'White'].forEach((hue, i) => {
  colors[hue.toLowerCase()] = [30 + i, 39];
  colors[`${hue.toLowerCase()}Bright`] = [90 + i, 39];
  colors[`bg${hue}`] = [40 + i, 49];
  colors[`bg${hue}Bright`] = [100 + i, 49];
});
const ALIASES = {
  bgGray: ['bgGrey'],
  dim: ['faint'],
  doubleunderline: ['doubleUnderline'],
  gray: ['grey'],
  hidden: ['conceal'],
  inverse: ['swapColors', 'swapcolors'],
  strikethrough: ['crossedOut', 'crossedout', 'strikeThrough'],
};
for (const [name, others] of Object.entries(ALIASES)) {
  for (const other of others) colors[other] = colors[name];
}

/**
 * The colour of each kind of value.
 * @type {Record<string, string>}
 */
const styles = {
  special: 'cyan',
  number: 'yellow',
  bigint: 'yellow',
  boolean: 'yellow',
  undefined: 'grey',
  null: 'bold',
  string: 'green',
  symbol: 'green',
  date: 'magenta',
  regexp: 'red',
};

/** @param {string} text @param {string | undefined} color */
function paint(text, color) {
  const codes = color && colors[color];
  return codes ? `\x1b[${codes[0]}m${text}\x1b[${codes[1]}m` : text;
}

module.exports = { colors, paint, styles };
