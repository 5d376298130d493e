// What rewritten code calls. It tells ../../addon/lines.c of each call and statement, for as long as
// that wants to know. The names are short because they stand in every statement.
'use strict';

const { isGeneratorObject } = require('node:util').types;
const { addon } = require('../addon.js');
const { aside, runAside } = require('./aside.js');
const { MAX_ARGUMENTS } = require('./inserts.js');

const { apply } = Reflect;
const { isArray } = Array;
const { replaceAll, slice } = String.prototype;
const { reasons } = addon;

const MAX_ARGUMENT_LENGTH = 24;

/** The addon keeps its first element 1 while it follows the running callback. */
const following = new Int32Array(new ArrayBuffer(4));

/** @typedef {import('./file.js').File} File */

/** @type {Record<number, File | undefined>} */
const files = Object.create(null);
/** @type {() => File | undefined} the script of the code that is calling */
let findFile = () => undefined;
/** @type {import('./variables.js').Painter | undefined} */
let painter;
/** @type {Frame | undefined} the last to have done anything */
let current;
/** A frame's id is in the trace while it is at a `yield`. Those of awaits lie below this. */
const FIRST_ID = 2 ** 29;
let lastId = 0;

/** @param {unknown} value only a primitive says much in a few characters */
function showArgument(value) {
  if (Object(value) === value) return '…';
  const text = String(value);
  const isLong = text.length > MAX_ARGUMENT_LENGTH;
  const short = isLong ? `${apply(slice, text, [0, MAX_ARGUMENT_LENGTH])}…` : text;
  return typeof value === 'string' ? `'${apply(replaceAll, short, ['\n', '\\n'])}'` : short;
}

/** @param {unknown[]} args the values of a function's first parameters */
function showArguments(args) {
  let count = args.length;
  while (count && args[count - 1] === undefined) count--;
  let text = '';
  let saysMuch = false;
  for (let index = 0; index < count; index++) {
    const shown = index < MAX_ARGUMENTS ? showArgument(args[index]) : '…';
    text += index ? `, ${shown}` : shown;
    saysMuch ||= shown !== '…';
  }
  return saysMuch ? text : undefined;
}

class Frame {
  /** @type {Frame | undefined} */
  caller;
  /** @type {((number: number) => unknown) | undefined} see scopes.js */
  reader;
  /** @type {unknown[] | undefined} what its last statement passed */
  values;
  /** The JSON that was last sent of its variables. */
  picture = '';
  /** Its last statement, and the head of a loop that it has gone back to since. */
  point = 0;
  head = 0;
  hasReturned = false;
  isAtYield = false;

  /**
   * @param {File | undefined} file none for one that tells of nothing
   * @param {number} start the point of its function
   */
  constructor(file, start) {
    this.file = file;
    this.start = start;
    /** Where it last paused. */
    this.pause = start;
    this.id = file ? FIRST_ID + (lastId = (lastId + 1) % FIRST_ID) : 0;
    this.isBare = file?.points[start].bare === true;
  }

  /**
   * @param {boolean} isEarly its body has yet to begin
   * @param {unknown[]} args
   */
  enter(isEarly, args) {
    if (!following[0] || !this.file) return this;
    if (this.file.points[this.start].iterates) current?.showHead();
    addon.enterFrame(isEarly ? 0 : this.id, this.file.placeOf(this.start), showArguments(args));
    if (isEarly) return this;
    this.caller = current;
    return (current = this);
  }

  /** The built-in loop shows a `for…of` go back to its head only as it asks the user's code for more. */
  showHead() {
    const { head, file } = this;
    this.head = 0;
    if (head && file && file.points[head].line < file.points[this.point].line) {
      addon.step(this.id, file.placeOf(head));
    }
  }

  /** @type {(point: number) => boolean} whether its variables are wanted */
  step(point) {
    const place = this.file?.placeOf(point);
    if (!place) return false;
    // A generator's throw() or return() has led to a `catch` or a `finally`.
    if (this.isAtYield) this.resume(this.pause);
    if (addon.step(this.id, place)) this.picture = '';
    current = this;
    this.point = point;
    this.head = 0;
    this.values = undefined;
    return painter !== undefined && painter.wants(this);
  }

  /** @param {File} file */
  placeOfPause(file) {
    return file.placeOf(this.pause) || file.placeOf(this.start);
  }

  /** @param {number} reason */
  leave(reason) {
    const { caller } = this;
    this.caller = undefined;
    if (!following[0] || !this.file) return;
    const top = addon.leaveFrame(this.id, reason, this.placeOfPause(this.file));
    current = caller?.id === top ? caller : undefined;
    if (current?.values) painter?.paint(current);
  }

  /** @param {number} point where it paused */
  resume(point) {
    this.isAtYield = false;
    if (!following[0] || !this.file) return;
    if (current !== this) {
      if (this.file.points[this.start].iterates) current?.showHead();
      this.caller = current;
    }
    this.pause = point;
    const reason = this.file.points[point].yields ? reasons.yield : reasons.await;
    addon.resumeFrame(this.id, reason, this.placeOfPause(this.file));
    current = this;
    this.picture = '';
    if (this.values) painter?.paint(this);
  }

  /** @param {number} point a statement begins */
  s(point) {
    return following[0] !== 0 && this.step(point);
  }

  /** @param {unknown[]} values of its variables */
  v(...values) {
    this.values = values;
    painter?.paint(this);
    return true;
  }

  /** @param {Frame['reader']} reader */
  o(reader) {
    if (this.id !== 0) this.reader = reader;
    return reader;
  }

  /** @param {number} point a field is initialized */
  i(point) {
    this.s(point);
    return this;
  }

  /** @param {number} point the body of a `for…of` has ended */
  h(point) {
    this.head = point;
  }

  /** @param {unknown} value it is about to return */
  r(value) {
    this.hasReturned = true;
    if (this.isBare) this.x();
    return value;
  }

  /** It ends. */
  x() {
    if (this.id === 0) return;
    this.values = this.reader = undefined;
    this.leave(this.hasReturned || this.isAtYield ? reasons.return : reasons.throw);
  }

  /** @type {(value: unknown, point: number) => unknown} it is about to yield, and not to await first */
  y(value, point) {
    if (this.id === 0) return value;
    this.isAtYield = true;
    this.pause = point;
    this.leave(reasons.yield);
    return value;
  }

  /** @type {(value: unknown, point: number) => unknown} it is back from a `yield` or an `await` */
  b(value, point) {
    if (this.id !== 0) this.resume(point);
    return value;
  }

  /** @type {(iterable: any, point: number) => unknown} it is about to `yield*` */
  d(iterable, point) {
    if (!following[0] || !(isGeneratorObject(iterable) || isArray(iterable))) return iterable;
    const iterator = iterable[Symbol.iterator]();
    /** @type {(method: any) => Function | undefined} */
    const relay = (method) =>
      method &&
      ((/** @type {unknown[]} */ ...args) => {
        this.b(undefined, point);
        const result = /** @type {any} */ (apply(method, iterator, args));
        return result?.done ? result : this.y(result, point);
      });
    const relays = { next: relay(iterator.next), throw: relay(iterator.throw) };
    return { [Symbol.iterator]: () => ({ ...relays, return: relay(iterator.return) }) };
  }
}

/** A function that is not in the user's source, but whose statements are: those of the file's top. */
class Wrapper extends Frame {
  /** @param {Frame} top */
  constructor(top) {
    super(top.file, top.start);
    this.id = top.id;
  }

  enter() {
    return this;
  }

  x() {}
}

const SILENT = new Frame(undefined, 0);

/** @type {(number: number, point: number) => Frame} */
function newFrame(number, point) {
  if (aside.depth) return SILENT;
  const file = (files[number] ??= runAside(findFile));
  if (file?.placeOf(point)) return new Frame(file, point);
  const isWrapper = file?.points[point].wraps && !file.points[point].end && current?.file === file;
  return isWrapper && current ? new Wrapper(current) : SILENT;
}

/**
 * Each takes the numbers of a script and of a function in it, and the function's first arguments.
 * @type {Record<string, (file: number, point: number, ...args: unknown[]) => Frame>}
 */
const runtime = {
  /** A function begins. */
  e: (file, point, ...args) => (following[0] ? newFrame(file, point).enter(false, args) : SILENT),
  /** One that can pause, and may go on in a callback that is followed. */
  a: (file, point, ...args) => newFrame(file, point).enter(false, args),
  /** A function's parameters or fields are about to run code. */
  p: (file, point) => (following[0] ? newFrame(file, point).enter(true, []) : SILENT),
  /** A generator is made. */
  g(file, point, ...args) {
    const frame = newFrame(file, point);
    const place = following[0] && frame.file?.placeOf(point);
    if (!place) return frame;
    addon.enterFrame(frame.id, place, showArguments(args));
    addon.leaveFrame(frame.id, reasons.yield, place);
    return frame;
  },
};

/** @type {(find: typeof findFile, variables: boolean) => void} */
function startFrames(find, variables) {
  findFile = find;
  if (variables) painter = new (require('./variables.js').Painter)();
}

module.exports = { following, Frame, runtime, startFrames };
