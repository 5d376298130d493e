// Passes async_hooks on to ../resources.c, with what they leave out: callbacks that are attached
// after `init`, and the moment when something is cleared, closed or unref'd.
'use strict';

const { AsyncResource, executionAsyncResource } = require('node:async_hooks');
const fs = require('node:fs');
const timers = require('node:timers');
const { isPromise } = require('node:util').types;
const { addon } = require('./addon.js');
const { calls } = require('./calls.js');
const { optionOf } = require('./chance.js');
const { enableHook } = require('./hooks.js');
const { noticeNodeTest } = require('./runners/node-test.js');
const { apply, oncePerPrototype, watch, wrap } = require('./wrap.js');

/** ResourceType in ../resources.h. */
const [MICROTASK, REQUEST, HANDLE, SERVER, SOURCE] = [1, 3, 4, 5, 6];
const { kinds } = addon;

/** @type {[pattern: RegExp, type: number, kind: number][]} the first match counts */
const NATIVE_TYPES = [
  [/^(FSREQ|FILEHANDLECLOSEREQ)/, REQUEST, kinds.fs],
  [/^(FSEVENTWRAP|STATWATCHER)$/, HANDLE, kinds.fs],
  [/^(FILEHANDLE|DIRHANDLE)$/, SOURCE, kinds.fs],
  [/^(GETADDRINFOREQ|GETNAMEINFOREQ|QUERY)WRAP$/, REQUEST, kinds.dns],
  [/^(TCPCONNECT|PIPECONNECT|WRITE|SHUTDOWN|UDPSEND)WRAP$/, REQUEST, kinds.net],
  [/^(TCP|PIPE|UDP|TTY)WRAP$/, HANDLE, kinds.net],
  [/^(TCP|PIPE)SERVERWRAP$/, SERVER, kinds.net],
  [/^(HTTP|TLS|JSSTREAM)/, SOURCE, kinds.net],
  [/^PROCESSWRAP$/, HANDLE, kinds.child],
  [/^WORKER$/, REQUEST, kinds.child],
  [/^MESSAGEPORT$/, HANDLE, kinds.message],
  [/^SIGNALWRAP$/, HANDLE, kinds.event],
  [/^(ZLIB|[A-Z0-9]+REQUEST)$/, SOURCE, kinds.work],
];

/** @type {Map<string, {type: number, kind: number}>} */
const nativeTypes = new Map();
/** @type {symbol} where timers and immediates keep their async id */
let idKey = Symbol('not yet known');
let timersAreWatched = false;
/** What a recent id stands for, where that saves calls of the addon. A miss only costs those. */
const [UNKNOWN, TICK, PROMISE, IMMEDIATE_WAITING, IMMEDIATE_BEGUN] = [0, 1, 2, 3, 4];
const RECENT_MASK = 4095;
const recentIds = new Float64Array(RECENT_MASK + 1);
const recentSorts = new Uint8Array(RECENT_MASK + 1);

/** @type {(id: number, sort: number) => void} */
function setSort(id, sort) {
  recentIds[id & RECENT_MASK] = id;
  recentSorts[id & RECENT_MASK] = sort;
}

/** @param {number} id */
function sortOf(id) {
  return recentIds[id & RECENT_MASK] === id ? recentSorts[id & RECENT_MASK] : UNKNOWN;
}

/**
 * Whether the addon knows of its end without a destroy hook. It hears of promises from V8.
 * @param {number} id
 */
function endsByItself(id) {
  const sort = sortOf(id);
  return sort !== UNKNOWN && sort !== IMMEDIATE_WAITING;
}

let [lastTickMade, lastTickBegun] = [0, 0];
/** A tick with another behind it. That starts at once, so one call tells the addon of both. */
let endedTick = 0;

/**
 * Calls `action` and leaves out the resources that it makes.
 * @template T
 * @param {() => T} action
 */
function withoutTracing(action) {
  const outer = calls.suspended;
  calls.suspended = true;
  try {
    return action();
  } finally {
    calls.suspended = outer;
  }
}

/** @type {WeakMap<object, number>} a message port has no getAsyncId() */
const nativeIds = new WeakMap();

/** @type {WeakSet<object>} streams that have stopped reading, such as a paused stdin */
const paused = new WeakSet();

/**
 * An open handle keeps the loop alive only while it is both ref'd and at work.
 * @param {any} handle
 */
function noteHold(handle) {
  addon.setRef(nativeIds.get(handle) ?? 0, handle.hasRef() && !paused.has(handle));
}

/** @param {object} prototype */
function watchReading(prototype) {
  watch(prototype, 'readStart', (handle) => paused.delete(handle) && noteHold(handle));
  watch(prototype, 'readStop', (handle) => {
    paused.add(handle);
    noteHold(handle);
  });
}

/** @param {object} prototype */
function watchHandles(prototype) {
  watch(prototype, 'ref', noteHold);
  watch(prototype, 'unref', noteHold);
  watch(prototype, 'close', (handle, [callback]) => {
    addon.close(
      nativeIds.get(handle) ?? 0,
      callback !== undefined || handle instanceof EventTarget,
    );
  });
}

/** @param {object} prototype */
function watchTimers(prototype) {
  watch(prototype, 'ref', (timer) => addon.setRef(timer[idKey], true));
  watch(prototype, 'unref', (timer) => addon.setRef(timer[idKey], false));
  watch(prototype, 'refresh', (timer) => addon.refresh(timer[idKey]));
  watch(prototype, 'close', (timer) => addon.clear(timer[idKey]));
}

/**
 * A zlib handle goes to the thread pool with each write(), and a crypto job with run(), unless it is
 * a synchronous one, which returns its result in an array.
 * @param {object} resource
 * @param {string} method
 */
function watchWork(resource, method) {
  oncePerPrototype(resource, method, (prototype) => {
    watch(prototype, method, (work, _args, result) => {
      if (!Array.isArray(result))
        addon.init(work.getAsyncId(), REQUEST, kinds.work, undefined, 0, 0, true);
    });
  });
}

/** @param {string} name */
function nativeType(name) {
  let found = nativeTypes.get(name);
  if (!found) {
    const row = NATIVE_TYPES.find(([pattern]) => pattern.test(name));
    found = { type: row?.[1] ?? SOURCE, kind: row?.[2] ?? kinds.other };
    nativeTypes.set(name, found);
  }
  return found;
}

/** @type {(id: number, name: string, trigger: number, resource: any) => void} */
function initNative(id, name, trigger, resource) {
  const { type, kind } = nativeType(name);
  let earlierId;
  if (type === HANDLE || type === SERVER || name === 'WORKER') {
    // A reused socket comes in a box.
    const handle = resource.handle ?? resource;
    earlierId = nativeIds.get(handle);
    nativeIds.set(handle, id);
    if (!earlierId) {
      oncePerPrototype(handle, 'unref', watchHandles);
      oncePerPrototype(handle, 'readStop', watchReading);
    }
    calls.onHandle?.(handle, Boolean(earlierId));
  } else if (kind === kinds.work) {
    watchWork(resource, name === 'ZLIB' ? 'write' : 'run');
  }
  // A lookup has its callback by now, and a file request only later.
  const callback = type === REQUEST ? (calls.asked?.at(-1) ?? resource.callback) : undefined;
  // A DNS query, unlike a lookup, goes to c-ares.
  const isPooled =
    type === REQUEST && (kind === kinds.fs || (kind === kinds.dns && name !== 'QUERYWRAP'));
  addon.init(id, type, kind, callback, trigger, earlierId, isPooled);
}

/** @type {(id: number, timer: any) => void} */
function learnIdKey(id, timer) {
  if (timer[idKey] === id) return;
  idKey = Object.getOwnPropertySymbols(timer).find((key) => timer[key] === id) ?? idKey;
}

const tardyMs = optionOf('tardy');
/** @type {WeakSet<object>} refresh() announces a timer again */
const lengthened = new WeakSet();

/**
 * Adding the same to every delay breaks no order that Node keeps.
 * @param {any} timer one that Node has yet to put in a list
 */
function lengthen(timer) {
  lengthened.add(timer);
  timer._idleTimeout = Math.min(timer._idleTimeout + tardyMs, 2 ** 31 - 1);
  timer._repeat &&= timer._idleTimeout;
}

/** @type {(id: number, timer: any) => void} */
function initTimer(id, timer) {
  if (!timersAreWatched && timer.refresh) {
    learnIdKey(id, timer);
    watchTimers(Object.getPrototypeOf(timer));
    timersAreWatched = true;
  }
  if (tardyMs && !lengthened.has(timer)) lengthen(timer);
  const { _idleTimeout: delay, _onTimeout: callback, _repeat: repeat } = timer;
  // Only primitives are converted, for an object's valueOf() is the program's code.
  const { asked } = calls;
  const given = asked && asked[0] === callback ? asked[1] : delay;
  const askedMs = typeof given === 'number' || typeof given === 'string' ? Number(given) : 0;
  const sane = askedMs > 0 ? Math.min(askedMs, Number.MAX_SAFE_INTEGER / 1000) : 0;
  const ref = timer.hasRef?.() ?? false;
  // The timer that expires the cached Date header is set by whichever response comes first.
  const outer = !ref && callback?.name === 'resetCache' ? addon.enterPart(0) : 0;
  addon.initTimer(id, Boolean(repeat), callback, ref, delay, sane);
  if (outer) addon.enterPart(outer);
}

/** @type {(id: number, name: string, trigger: number, resource: any) => void} */
function init(id, name, trigger, resource) {
  if (name === 'TickObject') {
    setSort(id, TICK);
    if (id > lastTickMade) lastTickMade = id;
    addon.initTick(id, resource.callback);
  } else if (name === 'PROMISE') {
    setSort(id, PROMISE);
  } else if (name === 'Immediate') {
    learnIdKey(id, resource);
    setSort(id, IMMEDIATE_WAITING);
    addon.initImmediate(id, resource._onImmediate);
  } else if (name === 'Timeout') {
    initTimer(id, resource);
  } else if (name === 'Microtask') {
    addon.init(id, MICROTASK, kinds.microtask, calls.asked?.[0]);
  } else if (name === 'Test') {
    noticeNodeTest(resource);
  } else if (resource instanceof AsyncResource) {
    addon.addScope(id);
  } else if (!calls.suspended) {
    initNative(id, name, trigger, resource);
  }
}

/**
 * Announces a resource that was made before tracing began, as it calls back.
 * @param {number} id
 */
function adopt(id) {
  const resource = /** @type {any} */ (executionAsyncResource());
  if (isPromise(resource) || resource instanceof AsyncResource) return;
  if ('_onTimeout' in resource) initTimer(id, resource);
  else if ('_onImmediate' in resource) init(id, 'Immediate', 0, resource);
  else if ('callback' in resource && 'args' in resource) init(id, 'TickObject', 0, resource);
  else addon.init(id, SOURCE, kinds.other);
  addon.before(id);
}

/** @type {import('./wrap.js').Trap} */
function rememberArguments(original, self, args) {
  if (calls.asked) return apply(original, self, args);
  calls.asked = args;
  try {
    return apply(original, self, args);
  } finally {
    calls.asked = undefined;
  }
}

/** @type {import('./wrap.js').Trap} */
function noteClear(original, self, args) {
  const [timer] = args;
  const id = typeof timer === 'object' ? timer?.[idKey] : timer;
  const result = apply(original, self, args);
  if (typeof timer === 'string') addon.clear(Number(timer));
  else if (typeof timer === 'number' || timer?._destroyed) addon.clear(id);
  return result;
}

function wrapSchedulers() {
  /** @type {[string[], import('./wrap.js').Trap][]} */
  const groups = [
    [['setTimeout', 'setInterval'], rememberArguments],
    [['clearTimeout', 'clearInterval', 'clearImmediate'], noteClear],
  ];
  for (const [names, trap] of groups) {
    for (const name of names) {
      const isGlobalToo = Reflect.get(globalThis, name) === Reflect.get(timers, name);
      wrap(timers, name, trap);
      if (isGlobalToo) Reflect.set(globalThis, name, Reflect.get(timers, name));
    }
  }
  wrap(globalThis, 'queueMicrotask', rememberArguments);
  // The functions that take a callback are those with a synchronous twin.
  for (const name of Object.keys(fs)) {
    if (name.endsWith('Sync')) wrap(fs, name.slice(0, -'Sync'.length), rememberArguments);
  }
}

/** @param {number} id */
function before(id) {
  const ended = endedTick;
  const sort = sortOf(id);
  if (sort === TICK) lastTickBegun = id;
  else if (sort === IMMEDIATE_WAITING) setSort(id, IMMEDIATE_BEGUN);
  else if (sort === PROMISE && !ended) return;
  endedTick = 0;
  if (addon.before(id, ended)) adopt(id);
}

/**
 * Called from here rather than from Node's generic hook loop, the addon is reached by a faster path.
 * @param {number} id
 */
function after(id) {
  if (id === lastTickBegun && lastTickMade > id) endedTick = id;
  else if (sortOf(id) !== PROMISE) addon.after(id);
}

/** @param {number} id */
function destroy(id) {
  if (!endsByItself(id)) addon.destroy(id);
}

function watchResources() {
  wrapSchedulers();
  enableHook({ init, before, after, destroy }, endsByItself);
}

module.exports = { watchResources, withoutTracing };
