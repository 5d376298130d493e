// The `events` module. Emitting is synchronous, so nothing here touches the loop.
'use strict';

const { checkType, codedError, outOfRange } = require('../errors');
const { api, lazy } = require('../native');

/** @typedef {string | symbol} Name */
/**
 * A listener, or the wrapper that once() made around one.
 * @typedef {Function & { listener?: Function }} Listener
 */

const errorMonitor = Symbol('events.errorMonitor');
const captureRejectionSymbol = Symbol.for('nodejs.rejection');
const capturesRejections = Symbol('kCapture');
/**
 * The names that each emitter has warned of a leak on.
 * @type {WeakMap<object, Set<Name>>}
 */
const warned = new WeakMap();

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
  this._events = Object.hasOwn(this, '_events') ? this._events : Object.create(null);
  this._eventsCount = Reflect.ownKeys(this._events).length;
  /** @type {number | undefined} */
  this._maxListeners = undefined;
  const captures = Boolean(options?.captureRejections ?? EventEmitter.captureRejections);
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
 * @param {Emitter} emitter
 * @param {Name} name
 * @param {number} count
 * @param {number} limit
 */
function warnOfLeak(emitter, name, count, limit) {
  const names = warned.get(emitter) ?? new Set();
  if (names.has(name)) return;
  warned.set(emitter, names.add(name));
  const warning = new Error(
    `Possible EventEmitter memory leak detected. ${count} ${String(name)} listeners added to ` +
      `${require('./util').inspect(emitter, { depth: -1 })}. MaxListeners is ${limit}. ` +
      'Use emitter.setMaxListeners() to increase limit',
  );
  Object.assign(warning, { name: 'MaxListenersExceededWarning', emitter, type: name, count });
  require('./process').emitWarning(warning);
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
  const limit = emitter._maxListeners ?? EventEmitter.defaultMaxListeners;
  if (limit > 0 && count > limit) warnOfLeak(emitter, name, count, limit);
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
    return listener.apply(emitter, args);
  }
  return Object.assign(onceWrapper, { listener });
}

/** @param {unknown} reason */
function unhandledError(reason) {
  if (reason instanceof Error) return reason;
  const message = `Unhandled error. (${require('./util').inspect(reason)})`;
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
  result?.then?.(undefined, (/** @type {unknown} */ reason) => {
    require('../ticks').queueTick('emitter.emit', emitRejection, [reason]);
  });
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
      ...this.eventNames().filter((/** @type {Name} */ name) => name !== 'removeListener'),
      'removeListener',
    ]);
    for (const name of names.length > 0 ? [names[0]] : all) {
      for (const listener of this.rawListeners(name).reverse()) this.removeListener(name, listener);
    }
    return this;
  },
  emit(name, ...args) {
    if (name === 'error' && this._events?.[errorMonitor]) this.emit(errorMonitor, ...args);
    // A copy, since a listener may add or remove others.
    const listeners = listenersOf(this, name).slice();
    if (name === 'error' && listeners.length === 0) throw unhandledError(args[0]);
    for (let i = 0; i < listeners.length; i++) {
      const result = listeners[i].apply(this, args);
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
    checkType(limit, 'setMaxListeners', 'number');
    if (!(limit >= 0)) throw outOfRange('setMaxListeners', '>= 0', limit);
    this._maxListeners = limit;
    return this;
  },
  getMaxListeners() {
    return this._maxListeners ?? EventEmitter.defaultMaxListeners;
  },
};

Object.assign(EventEmitter.prototype, methods);
EventEmitter.prototype.on = api('emitter.on', methods.on);
EventEmitter.prototype.once = api('emitter.once', methods.once);
EventEmitter.prototype.emit = api('emitter.emit', methods.emit);
EventEmitter.prototype.addListener = EventEmitter.prototype.on;
EventEmitter.prototype.off = methods.removeListener;

EventEmitter.EventEmitter = EventEmitter;
EventEmitter.captureRejections = false;
EventEmitter.captureRejectionSymbol = captureRejectionSymbol;
EventEmitter.defaultMaxListeners = 10;
EventEmitter.errorMonitor = errorMonitor;
for (const name of /** @type {const} */ ([
  'addAbortListener',
  'getEventListeners',
  'getMaxListeners',
  'listenerCount',
  'on',
  'once',
  'setMaxListeners',
])) {
  lazy(EventEmitter, name, () => require('./listening')[name], true);
}

module.exports = EventEmitter;
