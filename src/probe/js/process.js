// Traces uncaught errors, and the events that Node emits on `process` outside any callback.
'use strict';

const { inspect, types } = require('node:util');
const { addon } = require('./addon.js');
const { displayName } = require('./files.js');
const { apply, wrap } = require('./wrap.js');

const HOOKS = new Set([
  'beforeExit',
  'exit',
  'uncaughtException',
  'unhandledRejection',
  'rejectionHandled',
]);
/** How Node begins the stack of an error in a CommonJS file that does not parse. */
const SYNTAX_HEADER = /^(.+):(\d+)\n(.*)\n([ \t]*)(\^*)\n\n(SyntaxError: .*)/;

/** @typedef {(stack: string) => import('./addon.js').Place | undefined} FindInStack */

/**
 * What Node prints for an error that nothing caught, less the frames that are the probe's.
 * @param {unknown} error
 */
function describeError(error) {
  const text = inspect(error, { customInspect: false });
  const lines = text.split('\n').filter((line) => !line.includes(`${__dirname}/`));
  return `${types.isNativeError(error) ? '' : 'Uncaught '}${lines.join('\n')}\n`;
}

/** @type {(error: unknown, origin: unknown, mainFile: string, findInStack: FindInStack) => void} */
function traceError(error, origin, mainFile, findInStack) {
  const caught =
    process.listenerCount('uncaughtException') > 0 || process.hasUncaughtExceptionCaptureCallback();
  const text = describeError(error);
  const [, path, line, code, indent, , message] = SYNTAX_HEADER.exec(text) ?? [];
  if (path && displayName(path) === mainFile) {
    const column = indent.length + 1;
    const shown = `${mainFile}:${line}:${column}: ${message}\n${code}\n${indent}^\n`;
    addon.error(shown, addon.reasons.syntax, caught, mainFile, Number(line), column);
    return;
  }
  const reason = origin === 'unhandledRejection' ? addon.reasons.rejection : addon.reasons.throw;
  const place = findInStack(text);
  addon.error(text, reason, caught, place?.file, place?.line, place?.column);
}

/** @type {(mainFile: string, findInStack: FindInStack) => void} */
function watchProcess(mainFile, findInStack) {
  wrap(process, 'emit', (original, self, args) => {
    const [event, value, origin] = args;
    const listener = HOOKS.has(event) ? process.listeners(event)[0] : undefined;
    if (event === 'uncaughtExceptionMonitor') {
      traceError(value, origin, mainFile, findInStack);
    } else if (event === 'unhandledRejection' && listener) {
      const text = describeError(value);
      const place = findInStack(text);
      addon.error(text, addon.reasons.rejection, true, place?.file, place?.line, place?.column);
    } else if (event === 'beforeExit' || (event === 'exit' && Reflect.get(process, '_exiting'))) {
      addon.enterExit(event === 'exit');
    }
    if (!listener) return apply(original, self, args);

    addon.startHook(event, listener);
    try {
      return apply(original, self, args);
    } finally {
      addon.endHook();
    }
  });
}

module.exports = { watchProcess };
