// Traces uncaught errors, and the events that Node emits on `process` outside any callback.
'use strict';

const { isPromise } = require('node:util').types;
const { addon } = require('./addon.js');
const { apply, wrap } = require('./wrap.js');

const HOOKS = new Set(['beforeExit', 'exit', 'unhandledRejection', 'rejectionHandled']);

/**
 * @param {string} event
 * @param {() => unknown} emit calls its listeners
 */
function runHook(event, emit) {
  addon.startHook(event, /** @type {NodeJS.EventEmitter} */ (process).listeners(event)[0]);
  try {
    return emit();
  } finally {
    addon.endHook();
  }
}

/** @param {(error: unknown, reason: number, caught: boolean) => void} traceError */
function watchProcess(traceError) {
  // The failure of a main ES module is said to come from a promise too, but without this event.
  let rejectionWasEmitted = false;

  // Node calls this for every error that nothing caught, and it in turn calls the listeners.
  wrap(process, '_fatalException', (original, self, args) => {
    const [error, fromPromise] = args;
    const caught =
      process.listenerCount('uncaughtException') > 0 ||
      process.hasUncaughtExceptionCaptureCallback();
    const isRejection = fromPromise && rejectionWasEmitted;
    rejectionWasEmitted = false;
    traceError(error, isRejection ? addon.reasons.rejection : addon.reasons.throw, caught);
    const handle = () => apply(original, self, args);
    return caught ? runHook('uncaughtException', handle) : handle();
  });

  wrap(process, 'exit', (original, self, args) => {
    addon.callExit();
    return apply(original, self, args);
  });

  wrap(process, 'emit', (original, self, args) => {
    const [event, value] = args;
    if (event === 'unhandledRejection') {
      rejectionWasEmitted = !process.listenerCount(event);
      if (isPromise(args[2])) addon.unhandled(args[2]);
    }
    if (event === 'beforeExit' || (event === 'exit' && Reflect.get(process, '_exiting'))) {
      addon.enterExit(event === 'exit');
    }
    if (!HOOKS.has(event) || !process.listenerCount(event)) return apply(original, self, args);
    if (event === 'unhandledRejection') traceError(value, addon.reasons.rejection, true);
    return runHook(event, () => apply(original, self, args));
  });
}

module.exports = { watchProcess };
