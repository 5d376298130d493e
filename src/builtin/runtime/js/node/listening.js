// The functions of `events` for listening, which take an EventEmitter or an EventTarget alike.
'use strict';

const { api } = require('../core/native');
const { defineMissing } = require('../core/unsupported');
const {
  abortError,
  checkSignal,
  checkType,
  invalidArgType,
  toInteger,
} = require('../shared/errors');

/** @typedef {string | symbol} Name */
/** @typedef {import('../shared/abort').AbortSignal} AbortSignal */

/**
 * False for an EventTarget, and throws for anything else.
 * @param {any} source
 * @param {string} name
 */
function isEmitter(source, name) {
  if (typeof source?.listeners === 'function') return true;
  if (typeof source?.addEventListener === 'function') return false;
  throw invalidArgType(name, 'an instance of EventEmitter or EventTarget', source);
}

/** Listeners on several sources, which are all removed at once. */
class Subscriptions {
  /** @type {(() => void)[]} */
  #removals = [];

  /**
   * @param {any} source
   * @param {Name} name
   * @param {(...args: any[]) => void} listener
   */
  add(source, name, listener) {
    if (typeof source?.on === 'function') {
      source.on(name, listener);
      this.#removals.push(() => source.removeListener(name, listener));
    } else if (typeof source?.addEventListener === 'function') {
      source.addEventListener(name, listener);
      this.#removals.push(() => source.removeEventListener(name, listener));
    } else {
      throw invalidArgType('emitter', 'an instance of EventEmitter', source);
    }
  }

  /**
   * Listens for what ends a wait for `name` early: an emitter's 'error', or an abort.
   * @param {any} source
   * @param {Name} name
   * @param {AbortSignal | undefined} signal
   * @param {(error: unknown) => void} fail
   */
  addFailures(source, name, signal, fail) {
    if (name !== 'error' && typeof source.on === 'function') this.add(source, 'error', fail);
    if (!signal) return;
    const abort = () => fail(abortError(signal.reason));
    require('../shared/event-target').listenForAbort(signal, abort);
    this.#removals.push(() => signal.removeEventListener('abort', abort));
  }

  end() {
    for (const remove of this.#removals.splice(0)) remove();
  }
}

/**
 * Async, as Node's is: adopting the inner promise decides which microtask the caller resumes in.
 * @param {unknown} source
 * @param {Name} name
 * @param {{ signal?: AbortSignal }} [options]
 */
async function once(source, name, options = {}) {
  checkType(options, 'options', 'object');
  const { signal } = options;
  checkSignal(signal);
  if (signal?.aborted) throw abortError(signal.reason);
  return new Promise((resolve, reject) => {
    const subscriptions = new Subscriptions();
    subscriptions.add(source, name, (...args) => {
      subscriptions.end();
      resolve(args);
    });
    subscriptions.addFailures(source, name, signal, (error) => {
      subscriptions.end();
      reject(error);
    });
  });
}

/**
 * @param {any} source
 * @param {Name} name
 * @param {{ signal?: AbortSignal, close?: Name[] } & Record<string, any>} [options]
 */
function on(source, name, options = {}) {
  checkType(options, 'options', 'object');
  const { signal, close } = options;
  checkSignal(signal);
  if (signal?.aborted) throw abortError(signal.reason);
  const { MAX_SAFE_INTEGER } = Number;
  const high = options.highWaterMark ?? options.highWatermark ?? MAX_SAFE_INTEGER;
  const low = options.lowWaterMark ?? options.lowWatermark ?? 1;
  toInteger(high, 'options.highWaterMark', 1, MAX_SAFE_INTEGER);
  toInteger(low, 'options.lowWaterMark', 1, MAX_SAFE_INTEGER);
  const subscriptions = new Subscriptions();
  /**
   * Events that nobody has asked for yet.
   * @type {unknown[][]}
   */
  const backlog = [];
  /**
   * Calls of next() that no event has answered yet.
   * @type {{ resolve: Function, reject: Function }[]}
   */
  const askers = [];
  /**
   * A failure that nobody has been told of: one or none.
   * @type {unknown[]}
   */
  const failures = [];
  let isOver = false;
  let isPaused = false;

  function finish() {
    const result = { value: undefined, done: true };
    isOver = true;
    isPaused = false;
    subscriptions.end();
    for (const asker of askers.splice(0)) asker.resolve(result);
    return Promise.resolve(result);
  }
  /** @param {unknown} error */
  function fail(error) {
    if (askers.length > 0) askers.shift()?.reject(error);
    else failures.push(error);
    finish();
  }
  function next() {
    if (backlog.length > 0) {
      const value = backlog.shift();
      if (isPaused && backlog.length < low) {
        source.resume();
        isPaused = false;
      }
      return Promise.resolve({ value, done: false });
    }
    if (failures.length > 0) return Promise.reject(failures.pop());
    return isOver ? finish() : new Promise((resolve, reject) => askers.push({ resolve, reject }));
  }

  subscriptions.add(source, name, (...value) => {
    if (askers.length > 0) askers.shift()?.resolve({ value, done: false });
    else if (backlog.push(value) > high && !isPaused) {
      isPaused = true;
      source.pause();
    }
  });
  subscriptions.addFailures(source, name, signal, fail);
  for (const closing of close ?? []) subscriptions.add(source, closing, finish);
  /** @param {unknown} error */
  function interrupt(error) {
    if (error instanceof Error) return fail(error);
    throw invalidArgType('EventEmitter.AsyncIterator', 'an instance of Error', error);
  }
  const iterator = {
    next,
    return: finish,
    throw: interrupt,
    [Symbol.asyncIterator]: () => iterator,
  };
  defineMissing(iterator, 'events.on()');
  return iterator;
}

/** @param {AbortSignal} signal @param {() => void} listener */
function addAbortListener(signal, listener) {
  checkSignal(signal ?? null, 'signal');
  checkType(listener, 'listener', 'function');
  if (signal.aborted) require('../shared/ticks').queueJob('events.addAbortListener', listener);
  else require('../shared/event-target').listenForAbort(signal, listener);
  const dispose = Reflect.get(Symbol, 'dispose');
  return { [dispose]: () => signal.removeEventListener('abort', listener) };
}

/**
 * @param {any} source
 * @param {string} name
 * @returns {unknown[]}
 */
function getEventListeners(source, name) {
  if (isEmitter(source, 'emitter')) return source.listeners(name);
  return require('../shared/event-target').callbacksOf(source, name);
}

module.exports = {
  addAbortListener,
  getEventListeners,
  isEmitter,
  /** @param {unknown} source @param {string} name */
  listenerCount: (source, name) => getEventListeners(source, name).length,
  on: api('events.on', on),
  once: api('events.once', once),
};
