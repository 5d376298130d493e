// What could make another run go differently without a race between callbacks showing it: random
// numbers, the time, the work of the thread pool, and an abort that came too late.
'use strict';

const { addon } = require('./addon.js');
const { settings } = require('./environment.js');
const { apply, watch, wrap } = require('./wrap.js');

/** As SCHEDULE_TURNED_READINGS in trace/schedule.h. */
const TURNED_READINGS = 16;

/**
 * The option that the schedule takes at one of the choices of trace/schedule.h, or 0.
 * @param {string} choice
 */
function optionOf(choice) {
  return Number(settings.SCHEDULE?.split(`${choice}1:`)[1]?.split(/[,@]/)[0] ?? 0);
}

/** @type {(option: number, nth: number, read: () => any) => any} */
const leanRandom = (option, nth, read) => addon.lean(option, nth, read());

/** @param {number} ms */
function pause(ms) {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}

/** @type {typeof leanRandom} */
function pauseAround(ms, nth, read) {
  pause(ms);
  const time = read();
  if (nth === 0) pause(ms);
  return time;
}

/**
 * Returns a function that watches `object[key]`. The first call of any that it was given is
 * reported, and a schedule may turn a few. They are then put back, and cost nothing more.
 * @param {'random' | 'clock'} source
 * @param {typeof leanRandom} turn
 */
function firstCallsOf(source, turn) {
  const option = optionOf(source);
  /** @type {(() => void)[]} */
  const restorers = [];
  let count = 0;
  let isOver = false;
  /** @type {import('./wrap.js').Trap} */
  const trap = (original, self, args) => {
    const nth = count++;
    if (nth === 0) addon.chance(addon.reasons[source]);
    if (option && nth < TURNED_READINGS)
      return turn(option, nth, () => apply(original, self, args));
    isOver = true;
    for (const restore of restorers.splice(0)) restore();
    return apply(original, self, args);
  };
  return (/** @type {object} */ object, /** @type {string} */ key) => {
    if (!isOver) restorers.push(wrap(object, key, trap));
  };
}

/**
 * Node takes some milliseconds to load `performance`, so that is left until the program wants it.
 * @param {(prototype: object) => void} setUp
 */
function whenPerformanceLoads(setUp) {
  const lazy = Object.getOwnPropertyDescriptor(globalThis, 'performance');
  if (!lazy?.get) return;
  let isLoaded = false;
  // A test runner may have copied this getter to the global object of a context.
  const get = () => {
    const value = lazy.get?.call(globalThis);
    if (!isLoaded) setUp(Object.getPrototypeOf(value));
    isLoaded = true;
    return value;
  };
  Object.defineProperty(globalThis, 'performance', { ...lazy, get });
}

/**
 * Lets the first file requests take effect before the code that asked for them goes on.
 * @param {number} ms
 */
function lingerAfterRequests(ms) {
  const fs = require('node:fs');
  let count = 0;
  const linger = () => void (count++ < TURNED_READINGS && pause(ms));
  for (const key of Object.keys(fs).filter((name) => `${name}Sync` in fs)) {
    watch(fs, key, linger);
    watch(fs.promises, key, linger);
  }
}

function watchChance() {
  if (optionOf('linger')) lingerAfterRequests(optionOf('linger'));
  firstCallsOf('random', leanRandom)(Math, 'random');
  const watchClock = firstCallsOf('clock', pauseAround);
  watchClock(Date, 'now');
  watchClock(process.hrtime, 'bigint');
  watchClock(process, 'hrtime');
  watchClock(process, 'uptime');
  whenPerformanceLoads((prototype) => watchClock(prototype, 'now'));
}

/** An operation that takes a signal stops listening to it as it ends. */
function watchAborts() {
  /** @type {WeakMap<object, number> | undefined} the last task that did so */
  let leavers;
  watch(EventTarget.prototype, 'removeEventListener', (signal, [type]) => {
    if (type !== 'abort') return;
    if (!leavers) {
      leavers = new WeakMap();
      watch(AbortController.prototype, 'abort', (controller) => {
        addon.missAbort(leavers?.get(controller.signal) ?? 0);
      });
    }
    leavers.set(signal, addon.currentTask());
  });
}

module.exports = { optionOf, watchAborts, watchChance };
