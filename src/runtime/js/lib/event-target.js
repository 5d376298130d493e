// EventTarget, and the DOM's way of dispatching: down to the target and back up. In Node's model no
// target has a parent, so the path is the target alone.
'use strict';

const { codedError, invalidArgType } = require('../errors');
const { api, browser } = require('../native');
const { Event, PHASES, progressOf } = require('./event');

/**
 * @typedef {object} Listener
 * @property {any} callback a function, or an object with handleEvent()
 * @property {boolean} capture
 * @property {boolean} [once]
 * @property {boolean} [passive]
 * @property {boolean} [isRemoved]
 * @property {any} [handler] for the listener behind an on… property: that property's value
 */
/** @typedef {boolean | null | { capture?: boolean, once?: boolean, passive?: boolean, signal?: object }} Options */

/** A target's method that gives the next target on an event's path. */
const parentTarget = Symbol('parentTarget');
/** A target's method that is told the type of each listener added. */
const listenerAdded = Symbol('listenerAdded');

/**
 * Not a private field, since the global object is a target too. The arrays are replaced, never
 * changed, so that a dispatch sees the listeners that it began with.
 * @type {WeakMap<object, Map<string, Listener[]>>}
 */
const registry = new WeakMap();

/** @param {object} target @param {string} type */
function listenersOf(target, type) {
  return registry.get(target)?.get(type) ?? [];
}

/** @param {any} target @param {string} type @param {Listener} listener */
function add(target, type, listener) {
  const byType = registry.get(target) ?? new Map();
  registry.set(target, byType.set(type, [...listenersOf(target, type), listener]));
  target[listenerAdded]?.(type);
}

/** @param {object} target @param {string} type @param {Listener} listener */
function remove(target, type, listener) {
  listener.isRemoved = true;
  registry.get(target)?.set(
    type,
    listenersOf(target, type).filter((each) => each !== listener),
  );
}

/** @param {object} target @param {string} type @param {unknown} callback @param {Options} [options] */
function find(target, type, callback, options) {
  const capture = Boolean(typeof options === 'object' ? options?.capture : options);
  const found = listenersOf(target, type).find(
    (each) => each.callback === callback && each.capture === capture,
  );
  return { found, capture };
}

/** An exception never leaves a dispatch. Node throws it again in a tick. @param {unknown} error */
function reportFailure(error) {
  function rethrow() {
    throw error;
  }
  if (browser) require('../browser/failures').reportError(error);
  else require('../ticks').queueTick('dispatchEvent', rethrow, []);
}

/** @param {object} target @param {Event} event @param {boolean} capture @param {() => void} [afterListener] */
function runListeners(target, event, capture, afterListener) {
  const progress = progressOf(event);
  for (const listener of listenersOf(target, event.type)) {
    // Node has no capturing pass: it runs all of a target's listeners in the order they were added.
    if (listener.isRemoved || (browser && listener.capture) !== capture) continue;
    if (listener.once) remove(target, event.type, listener);
    progress.currentTarget = target;
    progress.isPassive = Boolean(listener.passive);
    const { callback } = listener;
    try {
      const result =
        typeof callback === 'function' ? callback.call(target, event) : callback.handleEvent(event);
      if (!browser) result?.then?.(undefined, reportFailure);
    } catch (error) {
      reportFailure(error);
    }
    afterListener?.();
    if (progress.stopsListeners) break;
  }
}

/** The targets that an event passes, from `target` outwards. @param {any} target @param {string} type */
function pathFrom(target, type) {
  const path = [];
  for (let step = target; step; step = step[parentTarget]?.(type)) path.push(step);
  return path;
}

/**
 * Returns false if the default was prevented.
 * @param {object} target
 * @param {Event} event
 * @param {{ isTrusted?: boolean, afterListener?: () => void }} how
 */
function dispatch(target, event, { isTrusted = false, afterListener }) {
  const progress = progressOf(event);
  const path = pathFrom(target, event.type);
  Object.assign(progress, { target, path, isTrusted });
  for (const capture of [true, false]) {
    const steps = capture ? [...path].reverse() : event.bubbles ? path : [target];
    const passing = capture ? PHASES.CAPTURING_PHASE : PHASES.BUBBLING_PHASE;
    for (const step of steps) {
      if (progress.stopsPropagation) break;
      progress.phase = step === target ? PHASES.AT_TARGET : passing;
      runListeners(step, event, capture, afterListener);
    }
  }
  Object.assign(progress, { currentTarget: null, path: [], phase: PHASES.NONE });
  progress.isPassive = progress.stopsPropagation = progress.stopsListeners = false;
  return !progress.isCanceled;
}

/** Called bare, as in `addEventListener('load', f)`, each method acts on the global object. */
class EventTarget {
  /** @param {string} type @param {unknown} callback @param {Options} [options] */
  addEventListener(type, callback, options) {
    if (callback === null || callback === undefined) return;
    if (Object(callback) !== callback) {
      throw invalidArgType('listener', 'an instance of EventListener', callback);
    }
    const target = this ?? globalThis;
    const { once, passive, signal } = Object(options);
    const { found, capture } = find(target, `${type}`, callback, options);
    if (found || signal?.aborted) return;
    const listener = { callback, capture, once, passive };
    add(target, `${type}`, listener);
    if (signal) require('./abort').whenAborted(signal, () => remove(target, `${type}`, listener));
  }

  /** @param {string} type @param {unknown} callback @param {Options} [options] */
  removeEventListener(type, callback, options) {
    const { found } = find(this ?? globalThis, `${type}`, callback, options);
    if (found) remove(this ?? globalThis, `${type}`, found);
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
 * Calls the value of an on… property. Returning false prevents the default, but for window.onerror,
 * which has arguments of its own and returns true to do so.
 * @param {Function} handler @param {object} target @param {any} event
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

/** A new handler keeps the place of the one before it. @param {object} target @param {string} type @param {unknown} handler */
function setHandler(target, type, handler) {
  const present = listenersOf(target, type).find((each) => each.handler);
  if (typeof handler !== 'function') {
    if (present) remove(target, type, present);
  } else if (present) {
    present.handler = handler;
  } else {
    /** @type {Listener} */
    const listener = {
      handler,
      capture: false,
      callback: (/** @type {Event} */ event) => callHandler(listener.handler, target, event),
    };
    add(target, type, listener);
  }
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
        return listenersOf(this, type).find((each) => each.handler)?.handler ?? null;
      },
      set(handler) {
        setHandler(this, type, handler);
        afterSet?.(this);
      },
    });
  }
}

/** The script's own functions that listen on `target`. @param {object} target @param {string} type */
function callbacksOf(target, type) {
  return listenersOf(target, type).map((each) => each.handler ?? each.callback);
}

module.exports = {
  callbacksOf,
  defineHandlers,
  dispatch,
  EventTarget,
  listenerAdded,
  parentTarget,
  pathFrom,
};
