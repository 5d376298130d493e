// Errors and rejections that nothing caught: the window hears of them, and the page goes on.
'use strict';

const { binding, promiseDetails } = require('../core/native');
const { callbacksOf, dispatch } = require('../shared/event-target');
const { report } = require('../shared/uncaught');
const { ErrorEvent, PromiseRejectionEvent } = require('./events');
const { fire, native, nearestListener, timers } = require('./tasks');

const tasks = /** @type {import('../core/bindings').Tasks} */ (binding('tasks'));

/**
 * Each rejected promise's reason, and its task until that runs.
 * @type {WeakMap<object, { reason: unknown, task?: number }>}
 */
const rejections = new WeakMap();
let isAnnouncing = false;

/** @param {any} error */
function describe(error) {
  const stack = error instanceof Error ? require('../shared/inspect/errors').usersStack(error) : '';
  const [, filename = '', line = 0, column = 0] =
    stack.match(/\n {4}at (?:.*? \()?(.*):(\d+):(\d+)/) ?? [];
  const isPlain = Object(error) === error && !stack;
  const message = `Uncaught ${isPlain ? Object.prototype.toString.call(error) : String(error)}`;
  return { error, message, filename, lineno: Number(line), colno: Number(column) };
}

/**
 * Fires 'error' and returns whether a listener prevented the report. Chromium does so before it
 * leaves the code that threw, so no microtask runs between these listeners.
 * @param {unknown} error
 */
function announceError(error) {
  if (isAnnouncing) return false;
  isAnnouncing = true;
  const event = new ErrorEvent('error', { ...describe(error), cancelable: true });
  dispatch(globalThis, event, { isTrusted: true });
  isAnnouncing = false;
  return event.defaultPrevented;
}

/** @param {unknown} error */
function reportError(error) {
  report(error, 'throw', callbacksOf(globalThis, 'error').length > 0 && announceError(error));
}

/**
 * @param {Promise<unknown>} promise
 * @param {unknown} reason
 * @param {import('../core/bindings').Site} [site]
 */
function onUnhandledRejection(promise, reason, site) {
  const type = 'unhandledrejection';
  function notify() {
    rejections.delete(promise);
    const event = new PromiseRejectionEvent(type, { promise, reason, cancelable: true });
    const absorbed = !fire(globalThis, event);
    tasks.reportUnhandled(promise);
    report(reason, 'rejection', absorbed, site);
    if (!promiseDetails(promise)?.handled) rejections.set(promise, { reason });
  }
  rejections.set(promise, {
    reason,
    task: native.postEvent(type, notify, nearestListener(globalThis, type)),
  });
}

/**
 * A handler that comes before the 'unhandledrejection' task is over is still in time.
 * @param {Promise<unknown>} promise
 */
function onRejectionHandled(promise) {
  const type = 'rejectionhandled';
  const rejection = rejections.get(promise);
  if (!rejection) return;
  const { reason, task } = rejection;
  const listener = nearestListener(globalThis, type);
  const notify = () => fire(globalThis, new PromiseRejectionEvent(type, { promise, reason }));
  if (task !== undefined) timers.cancel(task);
  else if (listener) native.postEvent(type, notify, listener);
}

module.exports = { announceError, onRejectionHandled, onUnhandledRejection, reportError };
