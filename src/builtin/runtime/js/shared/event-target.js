// EventTarget, and the DOM's way of dispatching: down to the target and back up. In Node's model no
// target has a parent, so the path is the target alone.
'use strict';

const host = require('../core/host');
const { api, browser } = require('../core/native');
const { codedError, invalidArgType } = require('./errors');
const { Event, PHASES, progressOf } = require('./event');

/**
 * @typedef {object} Listener
 * @property {any} callback a function, an object with handleEvent(), or HANDLER
 * @property {boolean} capture
 * @property {number} serial
 * @property {boolean} [once]
 * @property {boolean} [passive]
 * @property {boolean} [isUnstoppable]
 * @property {boolean} [isRemoved]
 * @property {any} [handler] for the listener behind an on… property: that property's value
 */
/**
 * @typedef {boolean | null | { capture?: boolean, once?: boolean, passive?: boolean, signal?:
 *   object }} Options
 */

/**
 * Told of each target that an event comes to, with the listeners that it has there; and once more
 * if one of them stops it.
 * @typedef {(target: object, listeners: number, isStopped?: boolean) => void} OnStop
 */

/** A target's method that gives the next target on an event's path. */
const parentTarget = Symbol('parentTarget');
/** A target's method that is told the type of each listener added. */
const listenerAdded = Symbol('listenerAdded');
/** A signal's method that takes what to run before its listeners. */
const whenAborted = Symbol('whenAborted');
/** A signal's method, called once something has stopped listening for its abort. */
const abortListenerRemoved = Symbol('abortListenerRemoved');

/** An option of addEventListener: the listener runs even after stopImmediatePropagation(). */
const unstoppable = Symbol('unstoppable');

/** Stands for the callback of the listener behind an on… property. */
const HANDLER = Symbol('handler');

/**
 * Each target's listeners by type, then by whether they capture, then by callback. Not a private
 * field, since the global object is a target too.
 * @type {WeakMap<object, Map<string, Map<unknown, Listener>[]>>}
 */
const registry = new WeakMap();
let listenersAdded = 0;
/** @type {Event | undefined} */
let running;

/** The event whose listener is running. */
const currentEvent = () => running;

/**
 * @param {object} target
 * @param {string} type
 * @param {boolean} capture
 */
function tableOf(target, type, capture) {
  const byType = registry.get(target) ?? new Map();
  if (!byType.has(type)) registry.set(target, byType.set(type, [new Map(), new Map()]));
  return /** @type {Map<unknown, Listener>} */ (byType.get(type)[Number(capture)]);
}

/**
 * A copy, oldest first.
 * @param {object} target
 * @param {string} type
 */
function listenersOf(target, type) {
  const tables = registry.get(target)?.get(type);
  return tables
    ? [...tables[0].values(), ...tables[1].values()].sort((a, b) => a.serial - b.serial)
    : [];
}

/**
 * @param {any} target
 * @param {string} type
 * @param {Omit<Listener, 'serial'>} listener
 */
function add(target, type, listener) {
  const added = { ...listener, serial: listenersAdded++ };
  tableOf(target, type, listener.capture).set(listener.callback, added);
  target[listenerAdded]?.(type);
  host.noteListener?.(target, type, added);
  return added;
}

/**
 * @param {object} target
 * @param {string} type
 * @param {Listener | undefined} listener
 */
function remove(target, type, listener) {
  if (!listener || listener.isRemoved) return;
  listener.isRemoved = true;
  tableOf(target, type, listener.capture).delete(listener.callback);
  host.noteListener?.(target, type, listener);
}

/** @param {Options} [options] */
function captures(options) {
  return Boolean(typeof options === 'object' ? options?.capture : options);
}

/**
 * Calls the value of an on… property. Returning false prevents the default, but for window.onerror,
 * which has arguments of its own and returns true to do so.
 * @param {Function} handler
 * @param {object} target
 * @param {any} event
 */
function callHandler(handler, target, event) {
  if (target === globalThis && event.type === 'error' && 'error' in event) {
    const { message, filename, lineno, colno, error } = event;
    if (handler.call(target, message, filename, lineno, colno, error) === true)
      event.preventDefault();
  } else if (handler.call(target, event) === false) {
    event.preventDefault();
  }
}

/**
 * @param {Listener} listener
 * @param {object} target
 * @param {Event} event
 */
function callListener({ callback, handler }, target, event) {
  if (handler) return callHandler(handler, target, event);
  return typeof callback === 'function'
    ? callback.call(target, event)
    : callback.handleEvent(event);
}

/**
 * @param {object} target
 * @param {Event} event
 * @param {boolean} capture
 * @param {() => void} [afterListener]
 */
function runListeners(target, event, capture, afterListener) {
  const progress = progressOf(event);
  for (const listener of listenersOf(target, event.type)) {
    // Node has no capturing pass: it runs all of a target's listeners in the order they were added.
    if (listener.isRemoved || (browser && listener.capture) !== capture) continue;
    if (progress.stopsListeners && !listener.isUnstoppable) continue;
    if (listener.once) remove(target, event.type, listener);
    progress.currentTarget = target;
    progress.isPassive = Boolean(listener.passive);
    const outer = running;
    running = event;
    try {
      const result = callListener(listener, target, event);
      if (!browser) result?.then?.(undefined, host.listenerFailed);
    } catch (error) {
      host.listenerFailed(error);
    }
    afterListener?.();
    running = outer;
  }
}

/**
 * The targets that an event passes, from `target` outwards.
 * @param {any} target
 * @param {string} type
 */
function pathFrom(target, type) {
  const path = [];
  for (let step = target; step; step = step[parentTarget]?.(type)) path.push(step);
  return path;
}

/**
 * Returns false if the default was prevented.
 * @param {object} target
 * @param {Event} event
 * @param {{ isTrusted?: boolean, afterListener?: () => void, onStop?: OnStop }} how
 */
function dispatch(target, event, { isTrusted = false, afterListener, onStop }) {
  const progress = progressOf(event);
  const path = pathFrom(target, event.type);
  Object.assign(progress, { target, path, isTrusted });
  for (const capture of [true, false]) {
    const steps = capture ? [...path].reverse() : event.bubbles ? path : [target];
    const passing = capture ? PHASES.CAPTURING_PHASE : PHASES.BUBBLING_PHASE;
    for (const step of steps) {
      if (progress.stopsPropagation) break;
      progress.phase = step === target ? PHASES.AT_TARGET : passing;
      if (onStop && (capture || step !== target)) {
        const here = listenersOf(step, event.type);
        onStop(step, here.filter((each) => step === target || each.capture === capture).length);
      }
      runListeners(step, event, capture, afterListener);
      if (progress.stopsPropagation) onStop?.(step, 0, true);
    }
  }
  Object.assign(progress, { currentTarget: null, path: [], phase: PHASES.NONE });
  progress.isPassive = progress.stopsPropagation = progress.stopsListeners = false;
  return !progress.isCanceled;
}

/** Called bare, as in `addEventListener('load', f)`, each method acts on the global object. */
class EventTarget {
  get [Symbol.toStringTag]() {
    return 'EventTarget';
  }

  /**
   * @param {string} type
   * @param {unknown} callback
   * @param {Options} [options]
   */
  addEventListener(type, callback, options) {
    if (callback === null || callback === undefined) return;
    if (Object(callback) !== callback) {
      throw invalidArgType('listener', 'an instance of EventListener', callback);
    }
    const target = this ?? globalThis;
    const { once, passive, signal, [unstoppable]: isUnstoppable } = Object(options);
    const capture = captures(options);
    if (tableOf(target, `${type}`, capture).has(callback) || signal?.aborted) return;
    const listener = add(target, `${type}`, { callback, capture, once, passive, isUnstoppable });
    if (!signal) return;
    if (!signal[whenAborted]) {
      throw invalidArgType('options.signal', 'an instance of AbortSignal', signal);
    }
    signal[whenAborted](() => remove(target, `${type}`, listener));
  }

  /**
   * @param {string} type
   * @param {unknown} callback
   * @param {Options} [options]
   */
  removeEventListener(type, callback, options) {
    const target = this ?? globalThis;
    remove(target, `${type}`, tableOf(target, `${type}`, captures(options)).get(callback));
    if (type === 'abort') /** @type {any} */ (target)[abortListenerRemoved]?.();
  }

  /** @param {Event} event */
  dispatchEvent(event) {
    if (!(event instanceof Event)) throw invalidArgType('event', 'an instance of Event', event);
    if (progressOf(event).path.length === 0) return dispatch(this ?? globalThis, event, {});
    const message = `The event "${event.type}" is already being dispatched`;
    if (browser) throw new (require('./dom-exception').DOMException)(message, 'InvalidStateError');
    throw codedError(Error, 'ERR_EVENT_RECURSION', message);
  }
}
for (const name of ['addEventListener', 'dispatchEvent']) {
  Reflect.set(EventTarget.prototype, name, api(name, Reflect.get(EventTarget.prototype, name)));
}

/**
 * A new handler keeps the place of the one before it.
 * @param {object} target
 * @param {string} type
 * @param {unknown} handler
 */
function setHandler(target, type, handler) {
  const present = tableOf(target, type, false).get(HANDLER);
  if (typeof handler !== 'function') return remove(target, type, present);
  if (!present) return void add(target, type, { callback: HANDLER, handler, capture: false });
  present.handler = handler;
  host.noteListener?.(target, type, present);
}

/**
 * Gives `owner` a property such as `onclick` for each type.
 * @param {object} owner
 * @param {string[]} types
 * @param {(target: any) => void} [afterSet]
 */
function defineHandlers(owner, types, afterSet) {
  for (const type of types) {
    Object.defineProperty(owner, `on${type}`, {
      configurable: true,
      get() {
        return tableOf(this, type, false).get(HANDLER)?.handler ?? null;
      },
      set(handler) {
        setHandler(this, type, handler);
        afterSet?.(this);
      },
    });
  }
}

/**
 * The script's own functions that listen on `target`.
 * @param {object} target
 * @param {string} type
 */
function callbacksOf(target, type) {
  return listenersOf(target, type).map((each) => each.handler ?? each.callback);
}

/**
 * Listens on behalf of an API, which must hear of an abort whatever the script's listeners do.
 * @param {{ addEventListener: Function }} signal
 * @param {(event: any) => void} listener
 */
function listenForAbort(signal, listener) {
  signal.addEventListener('abort', listener, { once: true, [unstoppable]: true });
}

module.exports = {
  abortListenerRemoved,
  callbacksOf,
  currentEvent,
  defineHandlers,
  dispatch,
  EventTarget,
  listenerAdded,
  listenForAbort,
  parentTarget,
  pathFrom,
  whenAborted,
};
