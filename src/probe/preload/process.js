// Traces uncaught errors, and the events that Node emits on `process` outside any callback.
'use strict';

const { inspect, types } = require('node:util');
const { addon } = require('./addon.js');
const { displayName, toPath } = require('./files.js');
const { apply, wrap } = require('./wrap.js');

const HOOKS = new Set(['beforeExit', 'exit', 'unhandledRejection', 'rejectionHandled']);
/** How Node begins its report on a file that does not parse. */
const SYNTAX_HEADER = /^(.+):(\d+)\n(.*)\n([ \t]*)\^*\n\n(SyntaxError: .*)/;

const MODULE_SYNTAX = /^SyntaxError: .*\n\s+at .*\(node:internal\/modules\/esm\//;

/** @typedef {(stack: string) => import('./addon.js').Place | undefined} FindInStack */

/**
 * What Node prints for an error that nothing caught, less the frames that are the probe's.
 * @param {unknown} error
 */
function describeError(error) {
  let text;
  try {
    text = inspect(error, { customInspect: false });
  } catch {
    // A getter of the program's threw, and that must not become a second error.
    text = 'a value that cannot be shown';
  }
  const lines = text.split('\n').filter((line) => !line.includes(`${__dirname}/`));
  return `${types.isNativeError(error) ? '' : 'Uncaught '}${lines.join('\n')}\n`;
}

/**
 * The text that has the place of a syntax error. For an ES module Node keeps that from JavaScript,
 * so it is asked to parse the main script once more.
 * @param {string} text of an error
 */
function withPlace(text) {
  if (!MODULE_SYNTAX.test(text)) return text;
  const { spawnSync } = require('node:child_process');
  const env = { ...process.env, NODE_OPTIONS: '' };
  const args = ['--check', process.argv[1] ?? ''];
  return spawnSync(process.execPath, args, { env, encoding: 'utf8' }).stderr || text;
}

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

/** @type {(mainFile: string, findInStack: FindInStack) => void} */
function watchProcess(mainFile, findInStack) {
  /** @type {(error: unknown, reason: number, caught: boolean) => void} */
  function traceError(error, reason, caught) {
    const text = describeError(error);
    const [, path, line, code, indent, message] =
      SYNTAX_HEADER.exec(caught ? '' : withPlace(text)) ?? [];
    if (path && displayName(toPath(path)) === mainFile) {
      const column = indent.length + 1;
      const shown = `${mainFile}:${line}:${column}: ${message}\n${code}\n${indent}^\n`;
      addon.error(shown, addon.reasons.syntax, caught, mainFile, Number(line), column);
    } else {
      const place = findInStack(text);
      addon.error(text, reason, caught, place?.file, place?.line, place?.column);
    }
  }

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

  wrap(process, 'emit', (original, self, args) => {
    const [event, value] = args;
    if (event === 'unhandledRejection') rejectionWasEmitted = !process.listenerCount(event);
    if (event === 'beforeExit' || (event === 'exit' && Reflect.get(process, '_exiting'))) {
      addon.enterExit(event === 'exit');
    }
    if (!HOOKS.has(event) || !process.listenerCount(event)) return apply(original, self, args);
    if (event === 'unhandledRejection') traceError(value, addon.reasons.rejection, true);
    return runHook(event, () => apply(original, self, args));
  });
}

module.exports = { watchProcess };
