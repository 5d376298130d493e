// The console. Strings and numbers are printed without loading anything else.
'use strict';

const host = require('../core/host');
const { api, browser, lazy, stamp } = require('../core/native');

const STDOUT = 1;
const STDERR = 2;
const GROUP_INDENT = '  ';

let indent = '';
/** @type {Map<string, number>} */
const counts = new Map();
/**
 * When each label's stopwatch was started.
 * @type {Map<string, number>}
 */
const stopwatches = new Map();

/** @param {number} fd @param {unknown[]} args */
function printLine(fd, args) {
  let text = '';
  for (let i = 0; i < args.length; i++) {
    const arg = args[i];
    const isPlain =
      typeof arg === 'string'
        ? i > 0 || args.length === 1 || !arg.includes('%')
        : (typeof arg === 'number' && 1 / arg !== -Infinity) || typeof arg === 'boolean';
    if (!isPlain) {
      text = require('./format').formatWithOptions({}, args);
      break;
    }
    text += i > 0 ? ` ${arg}` : arg;
  }
  host.print(fd, `${indent ? indent + text.replaceAll('\n', `\n${indent}`) : text}\n`);
}

/** @param {string} message */
function warnOfMisuse(message) {
  if (browser) printLine(STDERR, [message]);
  else host.warn(message);
}

/** @param {number} ms */
function formatDuration(ms) {
  if (ms < 1000) return `${Number(ms.toFixed(3))}ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(3)}s`;
  const hours = Math.floor(ms / 3_600_000);
  const minutes = Math.floor(ms / 60_000) % 60;
  const seconds = ((ms % 60_000) / 1000).toFixed(3).padStart(6, '0');
  if (hours === 0) return `${minutes}:${seconds} (m:ss.mmm)`;
  return `${hours}:${String(minutes).padStart(2, '0')}:${seconds} (h:mm:ss.mmm)`;
}

/**
 * @param {string} method
 * @param {string} label
 * @param {unknown[]} extra
 */
function printElapsed(method, label, extra) {
  const start = stopwatches.get(label);
  if (start === undefined) warnOfMisuse(`No such label '${label}' for console.${method}()`);
  else printLine(STDOUT, ['%s: %s', label, formatDuration(stamp() - start), ...extra]);
}

/** @param {number} fd */
function printerTo(fd) {
  return (/** @type {unknown[]} */ ...args) => printLine(fd, args);
}

/** @param {unknown[]} args */
function group(...args) {
  if (args.length > 0) printLine(STDOUT, args);
  indent += GROUP_INDENT;
}

function doNothing() {}

/** A task only labels stack traces for a debugger, and there is none. */
const createTask = () => ({ run: (/** @type {() => unknown} */ work) => work() });

/** @type {Record<string, Function>} */
const methods = {
  log: printerTo(STDOUT),
  info: printerTo(STDOUT),
  debug: printerTo(STDOUT),
  warn: printerTo(STDERR),
  error: printerTo(STDERR),
  /** @param {unknown} value @param {object} [options] */
  dir(value, options) {
    const { inspect } = require('./inspect/inspect');
    printLine(STDOUT, [inspect(value, { customInspect: false, ...options })]);
  },
  time(label = 'default') {
    if (stopwatches.has(`${label}`)) {
      warnOfMisuse(`Label '${label}' already exists for console.time()`);
    } else {
      stopwatches.set(`${label}`, stamp());
    }
  },
  timeEnd(label = 'default') {
    printElapsed('timeEnd', `${label}`, []);
    stopwatches.delete(`${label}`);
  },
  timeLog(label = 'default', /** @type {unknown[]} */ ...extra) {
    printElapsed('timeLog', `${label}`, extra);
  },
  /** @param {unknown[]} args */
  trace(...args) {
    const error = new Error(require('./format').formatWithOptions({}, args));
    error.name = 'Trace';
    printLine(STDERR, [require('./inspect/errors').usersStack(error)]);
  },
  /** @param {unknown} condition @param {unknown[]} args */
  assert(condition, ...args) {
    if (condition) return;
    if (typeof args[0] === 'string') args[0] = `Assertion failed: ${args[0]}`;
    else args.unshift('Assertion failed');
    printLine(STDERR, args);
  },
  clear: doNothing,
  count(label = 'default') {
    const count = (counts.get(`${label}`) ?? 0) + 1;
    counts.set(`${label}`, count);
    printLine(STDOUT, [`${label}: ${count}`]);
  },
  countReset(label = 'default') {
    if (!counts.delete(`${label}`)) warnOfMisuse(`Count for '${label}' does not exist`);
  },
  group,
  groupEnd() {
    indent = indent.slice(GROUP_INDENT.length);
  },
  /** @param {unknown} data @param {string[]} [columns] */
  table(data, columns) {
    const isTabular = typeof data === 'object' && data !== null;
    printLine(STDOUT, [isTabular ? require('./table').drawTable(data, columns) : data]);
  },
  dirxml: printerTo(STDOUT),
  groupCollapsed: group,
  profile: doNothing,
  profileEnd: doNothing,
  timeStamp: doNothing,
};

for (const name of Object.keys(methods)) methods[name] = api(`console.${name}`, methods[name]);
Object.defineProperty(methods, Symbol.toStringTag, { value: 'console', configurable: true });
Object.defineProperty(methods, 'createTask', {
  value: createTask,
  writable: true,
  configurable: true,
});
// Nearly every script loads this file, so it does without the tables of core/missing.js.
const missing = () => require('../core/unsupported');
lazy(methods, 'Console', () => missing().missingFunction('console.Console'));
lazy(methods, 'context', () => missing().readAbsent('console.context', 'context'));

module.exports = methods;
