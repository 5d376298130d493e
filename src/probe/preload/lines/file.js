// A rewritten script that is running: where its points lie in the user's source.
'use strict';

const { addon } = require('../addon.js');
const { runAside } = require('./aside.js');

class File {
  /** @type {number[]} */
  #places = [];
  /** @type {number[] | undefined} */
  #awaiters;
  #scripts;
  #script;

  /**
   * @param {ReturnType<typeof import('../scripts.js').createScripts>} scripts
   * @param {import('../scripts.js').Script} script
   * @param {import('./inserts.js').Table} table
   */
  constructor(scripts, script, table) {
    this.#scripts = scripts;
    this.#script = script;
    this.table = table;
    this.points = table.points;
  }

  /**
   * The addon's number for a point; 0 if it is not to be shown.
   * @param {number} index
   */
  placeOf(index) {
    return (this.#places[index] ??= runAside(() => this.#addPlace(index)));
  }

  /** @type {(index: number) => number} */
  #addPlace(index) {
    const point = this.points[index];
    const { lineOffset, columnOffset } = this.table;
    const shift = point.line ? 0 : columnOffset;
    const [line, column, from] = [
      point.line + lineOffset,
      point.column + shift,
      point.from + shift,
    ];
    const place = point.top
      ? this.#scripts.placeOfTop(this.#script)
      : this.#scripts.placeOfPoint(this.#script, line, column, from);
    // What esbuild adds to a class it puts down to the file's start.
    if (!place || (point.name === 'static block' && place.line === 1 && place.column === 1))
      return 0;
    // A compiler may have given the function its name some other way.
    const asks = point.name === null || (point.name === '' && this.#script.mapping);
    const name = asks ? addon.callerOf(0)?.[1] : point.name;
    const pauses = point.top ? 0 : Number(Boolean(point.generator)) + Number(Boolean(point.end));
    const within = point.within === undefined ? 0 : this.placeOf(point.within) || this.placeOf(0);
    const { file } = place;
    return addon.addPlace(name, file, place.line, place.column, point.top, pauses, within) ?? 0;
  }

  /**
   * The place of the innermost function around a position of V8's that can await, if it has begun.
   * @type {(line: number, column: number) => number | undefined}
   */
  findAwaiter(line, column) {
    line -= this.table.lineOffset;
    if (line === 0) column -= this.table.columnOffset;
    this.#awaiters ??= [...this.points.keys()].filter((index) => this.points[index].end).reverse();
    const found = this.#awaiters.find((index) => {
      const { end = [0, 0], ...start } = this.points[index];
      return (
        (line - start.line || column - start.column) >= 0 && (line - end[0] || column - end[1]) < 0
      );
    });
    return found === undefined ? undefined : this.#places[found];
  }

  /**
   * False for a variable that a compiler made up.
   * @param {string} name
   */
  declares(name) {
    return name === 'this' || (this.#script.mapping?.hasWord(name) ?? true);
  }
}

module.exports = { File };
