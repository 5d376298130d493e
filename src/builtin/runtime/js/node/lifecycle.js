// How a run ends in Node's model: uncaught errors, rejections, the process's events, the exit code.
'use strict';

const host = require('../core/host');
const { binding, classOf, proxyDetails } = require('../core/native');

/** @import { Site, Tasks } from '../core/bindings' */

const tasks = /** @type {Tasks} */ (binding('tasks'));

const EXIT_UNCAUGHT = 1;
const EXIT_HANDLER_FAILED = 7;
const EXIT_UNSETTLED_AWAIT = 13;

const state = {
  /**
   * Unset until the script touches `process`, and so has no listeners.
   * @type {import('./events').Emitter}
   */
  process: undefined,
  /** @type {number | undefined} */
  exitCode: undefined,
  exiting: false,
  /** Takes uncaught errors in place of the listeners. @type {((error: unknown) => void) | null} */
  capture: null,
};

/**
 * Whether emitting `event` would run the script's code, which may have replaced emit().
 * @param {string} event
 */
function isHeard(event) {
  return (
    hasListener(event) || (state.process !== undefined && Object.hasOwn(state.process, 'emit'))
  );
}

/** @param {string} event */
function hasListener(event) {
  return state.process !== undefined && state.process.listeners(event).length > 0;
}

/**
 * Runs the listeners as a task. What they throw is uncaught.
 * @param {string} event
 * @param {unknown[]} args
 */
function emit(event, ...args) {
  if (isHeard(event)) tasks.runHook(event, () => state.process?.emit(event, ...args));
}

/**
 * The same, but gives back what they throw.
 * @param {string} event
 * @param {unknown[]} args
 * @returns {{error: unknown} | undefined}
 */
function tryEmit(event, ...args) {
  return isHeard(event) ? tryHook(event, () => state.process?.emit(event, ...args)) : undefined;
}

/** @param {string} event @param {() => void} body @returns {{error: unknown} | undefined} */
function tryHook(event, body) {
  let failure;
  tasks.runHook(event, () => {
    try {
      body();
    } catch (error) {
      failure = { error };
    }
  });
  return failure;
}

/** Enters the exit phase, and returns false if that has happened before. */
function beginExit() {
  if (state.exiting) return false;
  state.exiting = true;
  tasks.enterExit();
  return true;
}

/** For process.exit, whose caller gets what a listener throws and may carry on. */
function emitExit() {
  const failure = beginExit() && tryEmit('exit', state.exitCode ?? 0);
  if (!failure) return;
  throw failure.error;
}

/** @param {unknown} error @param {Site | undefined} site @param {boolean} fromPromise */
function uncaught(error, site, fromPromise) {
  const { report } = require('../shared/uncaught');
  const origin = fromPromise || host.throwsForPromise ? 'unhandledRejection' : 'uncaughtException';
  host.throwsForPromise = false;
  let failure = tryEmit('uncaughtExceptionMonitor', error, origin);
  const { capture } = state;
  const absorbed = failure !== undefined || capture !== null || hasListener('uncaughtException');
  report(error, fromPromise ? 'rejection' : 'throw', absorbed, site);
  if (absorbed) {
    failure ??= capture
      ? tryHook('uncaughtException', () => capture(error))
      : tryEmit('uncaughtException', error, origin);
    if (!failure) return;
    report(failure.error, 'throw', false);
    tasks.exit(EXIT_HANDLER_FAILED);
  }
  if (beginExit()) {
    state.exitCode = EXIT_UNCAUGHT;
    tryEmit('exit', EXIT_UNCAUGHT);
  }
  tasks.exit(state.exitCode ?? EXIT_UNCAUGHT);
}

/**
 * A property's value, read without running a getter or a proxy.
 * @param {any} object
 * @param {PropertyKey} key
 * @returns {any}
 */
function peek(object, key) {
  if (Object(object) !== object || proxyDetails(object)) return undefined;
  const own = Object.getOwnPropertyDescriptor(object, key);
  return own ? own.value : peek(Object.getPrototypeOf(object), key);
}

/**
 * What V8 calls an object when it may run none of the script's code.
 * @param {object} object
 * @returns {string}
 */
function nameOf(object) {
  const target = proxyDetails(object)?.target;
  if (target) return nameOf(target);
  const name = peek(peek(object, 'constructor'), 'name');
  const isPlain = peek(object, 'toString') === Object.prototype.toString;
  if (isPlain && name && typeof name === 'string') return `#<${name}>`;
  const tag = peek(object, Symbol.toStringTag);
  return `[object ${typeof tag === 'string' ? tag : classOf(object)}]`;
}

/** @param {unknown} reason */
function asError(reason) {
  const isObject = typeof reason === 'object' && reason !== null;
  try {
    if (isObject && (classOf(reason) === 'Error' || Object.hasOwn(reason, 'stack'))) return reason;
  } catch (error) {
    return error; // from a proxy
  }
  const shown = isObject ? nameOf(reason) : String(reason);
  // Scripts match on this text, so it is Node's to the letter.
  const message =
    'This error originated either by throwing inside of an async function without a catch ' +
    'block, or by rejecting a promise which was not handled with .catch(). ' +
    `The promise rejected with the reason "${shown}".`;
  class UnhandledPromiseRejection extends Error {
    code = 'ERR_UNHANDLED_REJECTION';
    name = 'UnhandledPromiseRejection';
  }
  return new UnhandledPromiseRejection(message);
}

/**
 * @param {Promise<unknown>} promise
 * @param {unknown} reason
 * @param {Site | undefined} site
 * @returns {boolean} false if a listener threw, which drops the rejections that were to follow
 */
function unhandledRejection(promise, reason, site) {
  tasks.reportUnhandled(promise);
  if (!hasListener('unhandledRejection')) {
    tasks.raise([asError(reason), site, true]);
    return true;
  }
  require('../shared/uncaught').report(reason, 'rejection', true, site);
  const failure = tryEmit('unhandledRejection', reason, promise);
  if (failure) tasks.raise([failure.error, undefined, false]);
  return !failure;
}

/** @param {Promise<unknown>} promise @param {number} id counts the rejections reported */
function rejectionHandled(promise, id) {
  if (hasListener('rejectionHandled')) {
    emit('rejectionHandled', promise);
  } else {
    const message = `Promise rejection was handled asynchronously (rejection id: ${id})`;
    host.warn(message, 'PromiseRejectionHandledWarning');
  }
}

function beforeExit() {
  emit('beforeExit', state.exitCode ?? 0);
}

function end() {
  if (host.unsettledModule && !state.exitCode) {
    const warning = `Warning: Detected unsettled top-level await in ${host.unsettledModule}\n`;
    require('../core/native').write(2, warning);
    state.exitCode = EXIT_UNSETTLED_AWAIT;
  }
  // An exit that a listener interrupted by throwing is announced anew.
  state.exiting = false;
  if (beginExit() && isHeard('exit')) {
    emit('exit', state.exitCode ?? 0);
    tasks.checkpoint();
  }
  tasks.exit(state.exitCode ?? 0);
}

module.exports = {
  beforeExit,
  emitExit,
  end,
  rejectionHandled,
  state,
  uncaught,
  unhandledRejection,
};
