// Event and CustomEvent, for both models.
'use strict';

const { browser, stamp } = require('../core/native');
const { defineMissing } = require('../core/unsupported');

const PHASES = { NONE: 0, CAPTURING_PHASE: 1, AT_TARGET: 2, BUBBLING_PHASE: 3 };

/** @typedef {{ bubbles?: boolean, cancelable?: boolean, composed?: boolean }} EventInit */

/** The part of an event that dispatching it reads and changes. */
class Progress {
  /** @type {object | null} */
  target = null;
  /** @type {object | null} */
  currentTarget = null;
  /**
   * From the target outwards; empty unless the event is being dispatched.
   * @type {object[]}
   */
  path = [];
  phase = PHASES.NONE;
  isTrusted = false;
  isPassive = false;
  isCanceled = false;
  stopsPropagation = false;
  stopsListeners = false;
}

/** @type {(event: Event) => Progress} */
let progressOf;

class Event {
  #progress = new Progress();
  #timeStamp = stamp();
  #type;
  #init;

  static {
    progressOf = (event) => event.#progress;
  }

  /** @param {string} type @param {EventInit | null} [init] */
  constructor(type, init) {
    if (arguments.length === 0) {
      const message = 'The "type" argument must be specified';
      throw require('./errors').codedError(TypeError, 'ERR_MISSING_ARGS', message);
    }
    this.#type = `${type}`;
    this.#init = { ...init };
  }

  get type() {
    return this.#type;
  }
  get bubbles() {
    return Boolean(this.#init.bubbles);
  }
  get cancelable() {
    return Boolean(this.#init.cancelable);
  }
  get composed() {
    return Boolean(this.#init.composed);
  }
  get timeStamp() {
    return this.#timeStamp;
  }
  get target() {
    return this.#progress.target;
  }
  get srcElement() {
    return this.target;
  }
  get returnValue() {
    return !this.defaultPrevented;
  }
  set returnValue(value) {
    if (browser && !value) this.preventDefault();
  }
  get currentTarget() {
    return this.#progress.currentTarget;
  }
  get eventPhase() {
    return this.#progress.phase;
  }
  get isTrusted() {
    return this.#progress.isTrusted;
  }
  get defaultPrevented() {
    return this.#progress.isCanceled;
  }
  get cancelBubble() {
    return this.#progress.stopsPropagation;
  }
  set cancelBubble(stops) {
    if (stops) this.stopPropagation();
  }
  get [Symbol.toStringTag]() {
    return this.constructor.name;
  }

  composedPath() {
    return [...this.#progress.path];
  }

  preventDefault() {
    if (this.cancelable && !this.#progress.isPassive) this.#progress.isCanceled = true;
  }

  stopPropagation() {
    this.#progress.stopsPropagation = true;
  }

  stopImmediatePropagation() {
    this.#progress.stopsPropagation = this.#progress.stopsListeners = true;
  }

  /**
   * @param {number} depth
   * @param {object} options
   * @param {Function} inspect
   */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options, inspect) {
    const { type, defaultPrevented, cancelable, timeStamp, constructor } = this;
    if (depth < 0) return constructor.name;
    return `${constructor.name} ${inspect({ type, defaultPrevented, cancelable, timeStamp }, options)}`;
  }
}
Object.assign(Event, PHASES);

class CustomEvent extends Event {
  #detail;

  /** @param {string} type @param {EventInit & { detail?: unknown }} [init] */
  constructor(type, init) {
    super(type, init);
    this.#detail = init?.detail ?? null;
  }

  get detail() {
    return this.#detail;
  }
}

defineMissing(Event.prototype, 'event');

module.exports = { CustomEvent, Event, PHASES, progressOf };
