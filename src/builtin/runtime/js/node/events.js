// The `events` module. Emitting is synchronous, so nothing here touches the loop.
'use strict';

const { api, lazy } = require('../core/native');
const { defineMissing } = require('../core/unsupported');
const { checkType, codedError, outOfRange } = require('../shared/errors');

/** @typedef {string | symbol} Name */
/**
 * A listener, or the wrapper that once() made around one.
 * @typedef {Function & { listener?: Function }} Listener
 */

const errorMonitor = Symbol('events.errorMonitor');
const captureRejectionSymbol = Symbol.for('nodejs.rejection');
const capturesRejections = Symbol('kCapture');
let defaultMaxListeners = 10;
let capturesByDefault = false;

/** @param {any} limit @param {string} name @returns {number} */
function checkLimit(limit, name) {
  checkType(limit, name, 'number');
  if (!(limit >= 0)) throw outOfRange(name, '>= 0', limit);
  return limit;
}

/**
 * A function rather than a class, since older code inherits with EventEmitter.call(this). For the
 * same reason every method copes with an emitter that this never ran on.
 * @constructor
 * @param {{ captureRejections?: boolean }} [options]
 */
function EventEmitter(options) {
  /**
   * A lone listener is kept bare.
   * @type {Record<Name, Listener | Listener[]>}
   */
  this._events = (Object.hasOwn(this, '_events') && this._events) || Object.create(null);
  this._eventsCount = Reflect.ownKeys(this._events).length;
  /** @type {number | undefined} */
  this._maxListeners = Reflect.get(this, '_maxListeners') || undefined;
  const captures = options?.captureRejections || capturesByDefault;
  checkType(captures, 'options.captureRejections', 'boolean');
  Reflect.set(this, capturesRejections, captures);
}

/** @typedef {any} Emitter an EventEmitter, or anything that borrowed its methods */

/**
 * @param {Emitter} emitter
 * @param {Name} name
 * @returns {Listener[]}
 */
function listenersOf(emitter, name) {
  const found = emitter._events?.[name] ?? [];
  return typeof found === 'function' ? [found] : found;
}

/**
 * @param {Emitter} emitter
 * @param {Name} name
 * @param {Listener[]} listeners
 */
function store(emitter, name, listeners) {
  if (!emitter._events) Object.assign(emitter, { _events: Object.create(null), _eventsCount: 0 });
  emitter._eventsCount += Number(listeners.length > 0) - Number(name in emitter._events);
  if (listeners.length === 0) delete emitter._events[name];
  else emitter._events[name] = listeners.length === 1 ? listeners[0] : listeners;
}

/**
 * Warns once for each list of listeners, which is marked as Node marks it.
 * @param {Emitter} emitter
 * @param {Name} name
 * @param {Listener[] & { warned?: boolean }} listeners
 * @param {number} limit
 */
function warnOfLeak(emitter, name, listeners, limit) {
  if (listeners.warned) return;
  listeners.warned = true;
  const count = listeners.length;
  const warning = new Error(
    `Possible EventEmitter memory leak detected. ${count} ${String(name)} listeners added to ` +
      `${require('../shared/inspect/inspect').inspect(emitter, { depth: -1 })}. MaxListeners is ${limit}. ` +
      'Use emitter.setMaxListeners() to increase limit',
  );
  Object.assign(warning, { name: 'MaxListenersExceededWarning', emitter, type: name, count });
  require('../core/host').warn(warning);
}

/**
 * @param {Emitter} emitter
 * @param {Name} name
 * @param {Listener} listener
 * @param {boolean} first
 */
function add(emitter, name, listener, first) {
  checkType(listener, 'listener', 'function');
  if (emitter._events?.newListener)
    emitter.emit('newListener', name, listener.listener ?? listener);
  const listeners = listenersOf(emitter, name);
  const count = first ? listeners.unshift(listener) : listeners.push(listener);
  store(emitter, name, listeners);
  const limit = emitter._maxListeners ?? defaultMaxListeners;
  if (limit > 0 && count > limit) warnOfLeak(emitter, name, listeners, limit);
  return emitter;
}

/**
 * @param {Emitter} emitter
 * @param {Name} name
 * @param {Listener} listener
 */
function wrapOnce(emitter, name, listener) {
  checkType(listener, 'listener', 'function');
  let hasFired = false;
  /** @param {unknown[]} args */
  function onceWrapper(...args) {
    if (hasFired) return undefined;
    hasFired = true;
    emitter.removeListener(name, onceWrapper);
    return Reflect.apply(listener, emitter, args);
  }
  return Object.assign(onceWrapper, { listener });
}

/** @param {unknown} reason */
function describe(reason) {
  try {
    return require('../shared/inspect/inspect').inspect(reason);
  } catch {
    return reason;
  }
}

/** @param {unknown} reason */
function unhandledError(reason) {
  if (reason instanceof Error) return reason;
  const message = `Unhandled error. (${describe(reason)})`;
  return Object.assign(codedError(Error, 'ERR_UNHANDLED_ERROR', message), { context: reason });
}

/**
 * Turns the rejection of an async listener into an 'error' event, a tick later.
 * @param {Emitter} emitter
 * @param {any} result
 * @param {Name} name
 * @param {unknown[]} args
 */
function captureRejection(emitter, result, name, args) {
  /** @param {unknown} reason */
  function emitRejection(reason) {
    if (emitter[captureRejectionSymbol])
      return emitter[captureRejectionSymbol](reason, name, ...args);
    // An async 'error' listener that rejects must not come round again.
    emitter[capturesRejections] = false;
    try {
      return emitter.emit('error', reason);
    } finally {
      emitter[capturesRejections] = true;
    }
  }
  try {
    const then = result?.then;
    if (typeof then !== 'function') return;
    then.call(result, undefined, (/** @type {unknown} */ reason) => {
      require('../shared/ticks').queueTick('emitter.emit', emitRejection, [reason]);
    });
  } catch (error) {
    emitter.emit('error', error);
  }
}

/** @type {Record<string, (this: Emitter, ...args: any[]) => any>} */
const methods = {
  on(name, listener) {
    return add(this, name, listener, false);
  },
  prependListener(name, listener) {
    return add(this, name, listener, true);
  },
  once(name, listener) {
    return this.on(name, wrapOnce(this, name, listener));
  },
  prependOnceListener(name, listener) {
    return this.prependListener(name, wrapOnce(this, name, listener));
  },
  removeListener(name, listener) {
    checkType(listener, 'listener', 'function');
    const listeners = listenersOf(this, name);
    let index = listeners.length - 1;
    while (index >= 0 && listeners[index] !== listener && listeners[index].listener !== listener)
      index--;
    if (index < 0) return this;
    listeners.splice(index, 1);
    store(this, name, listeners);
    if (this._events.removeListener)
      this.emit('removeListener', name, listener.listener ?? listener);
    return this;
  },
  removeAllListeners(...names) {
    // Those that listen for removals go last, and so hear of the others.
    const all = new Set([
      ...Reflect.ownKeys(this._events ?? {}).filter((name) => name !== 'removeListener'),
      'removeListener',
    ]);
    for (const name of names.length > 0 ? [names[0]] : all) {
      if (!this._events?.removeListener) store(this, name, []);
      for (const each of [...listenersOf(this, name)].reverse()) this.removeListener(name, each);
    }
    return this;
  },
  emit(name, ...args) {
    if (name === 'error' && this._events?.[errorMonitor]) this.emit(errorMonitor, ...args);
    // A copy, since a listener may add or remove others.
    const listeners = listenersOf(this, name).slice();
    if (name === 'error' && listeners.length === 0) throw unhandledError(args[0]);
    for (let i = 0; i < listeners.length; i++) {
      const result = Reflect.apply(listeners[i], this, args);
      if (this[capturesRejections]) captureRejection(this, result, name, args);
    }
    return listeners.length > 0;
  },
  listeners(name) {
    return listenersOf(this, name).map((each) => each.listener ?? each);
  },
  rawListeners(name) {
    return [...listenersOf(this, name)];
  },
  listenerCount(name, listener) {
    const listeners = listenersOf(this, name);
    if (!listener) return listeners.length;
    return listeners.filter((each) => each === listener || each.listener === listener).length;
  },
  eventNames() {
    return Reflect.ownKeys(this._events ?? {});
  },
  setMaxListeners(limit) {
    this._maxListeners = checkLimit(limit, 'setMaxListeners');
    return this;
  },
  getMaxListeners() {
    return this._maxListeners ?? defaultMaxListeners;
  },
};

Object.assign(EventEmitter.prototype, methods);
EventEmitter.prototype.on = api('emitter.on', methods.on);
EventEmitter.prototype.once = api('emitter.once', methods.once);
EventEmitter.prototype.emit = api('emitter.emit', methods.emit);
EventEmitter.prototype.addListener = Object.defineProperty(EventEmitter.prototype.on, 'name', {
  value: 'addListener',
});
EventEmitter.prototype.off = methods.removeListener;

EventEmitter.EventEmitter = EventEmitter;
EventEmitter.captureRejectionSymbol = captureRejectionSymbol;
EventEmitter.errorMonitor = errorMonitor;
EventEmitter.usingDomains = false;
Object.defineProperties(EventEmitter, {
  captureRejections: {
    enumerable: true,
    get: () => capturesByDefault,
    set(value) {
      checkType(value, 'EventEmitter.captureRejections', 'boolean');
      capturesByDefault = value;
    },
  },
  defaultMaxListeners: {
    enumerable: true,
    get: () => defaultMaxListeners,
    set(limit) {
      defaultMaxListeners = checkLimit(limit, 'defaultMaxListeners');
    },
  },
});

/**
 * An EventTarget's limit is only kept: it never warns.
 * @type {WeakMap<object, number>}
 */
const targetLimits = new WeakMap();

/** @param {number} [limit] @param {any[]} sources */
EventEmitter.setMaxListeners = function setMaxListeners(limit = defaultMaxListeners, ...sources) {
  checkLimit(limit, 'setMaxListeners');
  if (sources.length === 0) defaultMaxListeners = limit;
  for (const source of sources) {
    if (require('./listening').isEmitter(source, 'eventTargets')) source.setMaxListeners(limit);
    else targetLimits.set(source, limit);
  }
};

/** @param {any} source @returns {number} */
EventEmitter.getMaxListeners = function getMaxListeners(source) {
  if (require('./listening').isEmitter(source, 'emitter')) return source.getMaxListeners();
  const isUnlimited = source instanceof require('../shared/abort').AbortSignal;
  return targetLimits.get(source) ?? (isUnlimited ? 0 : defaultMaxListeners);
};

for (const name of /** @type {const} */ ([
  'addAbortListener',
  'getEventListeners',
  'listenerCount',
  'on',
  'once',
])) {
  lazy(EventEmitter, name, () => require('./listening')[name], true);
}
defineMissing(EventEmitter, 'events');

module.exports = EventEmitter;
