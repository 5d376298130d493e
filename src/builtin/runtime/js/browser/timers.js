// The window's timers, animation frames and idle callbacks.
'use strict';

const { native, timers } = require('./tasks');

/** Scripts get small numbers from 1, and each family of functions counts for itself. */
class Handles {
  /** @type {number[]} */
  #tasks = [];

  /** @param {number} task */
  add(task) {
    return this.#tasks.push(task);
  }

  /** @param {any} handle */
  cancel(handle) {
    const task = this.#tasks[(handle | 0) - 1];
    if (task !== undefined) timers.cancel(task);
  }
}

const timeouts = new Handles();
const frames = new Handles();
const idlers = new Handles();

/** @param {string} api @param {boolean} repeats */
function timerSetter(api, repeats) {
  /**
   * @param {unknown} handler a function, or else source text
   * @param {any} delay
   * @param {unknown[]} args
   */
  return (handler, delay = 0, ...args) => {
    const isCode = typeof handler !== 'function';
    const callback = isCode ? globalThis.eval : handler;
    const passed = isCode ? [`${handler}`] : args;
    return timeouts.add(timers.setTimer(callback, globalThis, passed, +delay, repeats, api));
  };
}

/** @param {string} api @param {unknown} callback */
function checkCallback(api, callback) {
  if (typeof callback === 'function') return;
  throw new TypeError(
    `Failed to execute '${api}' on 'Window': parameter 1 is not of type 'Function'.`,
  );
}

/** @param {Function} callback */
function requestAnimationFrame(callback) {
  checkCallback('requestAnimationFrame', callback);
  const run = () => callback(native.frameTime());
  return frames.add(native.requestFrame('requestAnimationFrame', run, callback));
}

/** @param {Function} callback @param {{ timeout?: number }} [options] */
function requestIdleCallback(callback, options) {
  checkCallback('requestIdleCallback', callback);
  const timeRemaining = () => Math.max(native.idleTimeLeft(), 0);
  const run = () => callback({ didTimeout: native.idleTimeLeft() < 0, timeRemaining });
  return idlers.add(
    native.requestIdle('requestIdleCallback', run, callback, Number(options?.timeout)),
  );
}

/** @type {Record<string, (...args: any[]) => unknown>} */
module.exports = {
  setTimeout: timerSetter('setTimeout', false),
  setInterval: timerSetter('setInterval', true),
  clearTimeout: (handle) => timeouts.cancel(handle),
  clearInterval: (handle) => timeouts.cancel(handle),
  requestAnimationFrame,
  cancelAnimationFrame: (handle) => frames.cancel(handle),
  requestIdleCallback,
  cancelIdleCallback: (handle) => idlers.cancel(handle),
};
