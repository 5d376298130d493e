// The one line that a script gets for an uncaught error that comes of what this model lacks.
'use strict';

const { binding, browser, classOf } = require('./native');
const { excerpt } = require('./source');
const {
  absentReads,
  commandWith,
  isUnsupported,
  sayLacking,
  unsupported,
} = require('./unsupported');

const { errorSite } = /** @type {import('./bindings').Tasks} */ (binding('tasks'));

/** @param {string} names */
const setOf = (names) => new Set(names.split(/\s+/));

/** Node's globals that the built-in loop lacks. */
const NODE_GLOBALS = setOf(`Blob BroadcastChannel ByteLengthQueuingStrategy
  CloseEvent CompressionStream CountQueuingStrategy Crypto CryptoKey DecompressionStream
  File Float16Array FormData Headers MessageChannel MessageEvent
  MessagePort Navigator Performance PerformanceEntry PerformanceMark PerformanceMeasure
  PerformanceObserver PerformanceObserverEntryList PerformanceResourceTiming
  ReadableByteStreamController ReadableStream ReadableStreamBYOBReader ReadableStreamBYOBRequest
  ReadableStreamDefaultController ReadableStreamDefaultReader Request Response SubtleCrypto
  TextDecoderStream TextEncoderStream TransformStream TransformStreamDefaultController URLPattern
  URLSearchParams WebSocket WritableStream WritableStreamDefaultController
  WritableStreamDefaultWriter crypto navigator`);

/** A browser's globals that neither model has. */
const BROWSER_GLOBALS = setOf(`customElements history indexedDB location matchMedia scheduler screen
  Worker`);

/** Globals of one model that the other lacks. */
const ONLY_IN_BROWSER = setOf(`MutationObserver addEventListener cancelAnimationFrame document
  requestAnimationFrame requestIdleCallback self window alert postMessage HTMLElement MouseEvent
  localStorage sessionStorage XMLHttpRequest`);
const ONLY_IN_NODE = setOf('Buffer clearImmediate global process setImmediate');
const ONLY_IN_COMMONJS = setOf('__dirname __filename exports module require');

/**
 * The message of `error` if it is of that class, or else ''. It runs no getter of the script's.
 * @param {unknown} error
 * @param {Function} Class
 */
function messageOf(error, Class) {
  if (typeof error !== 'object' || error === null || classOf(error) !== 'Error') return '';
  const message = Object.getOwnPropertyDescriptor(error, 'message')?.value;
  return typeof message === 'string' && error instanceof Class ? message : '';
}

/**
 * The variable that `error` says is not defined, or else ''.
 * @param {unknown} error
 */
function undefinedName(error) {
  return /^(\w+) is not defined$/.exec(messageOf(error, ReferenceError))?.[1] ?? '';
}

/** How the engine says that an expression, which it quotes, had no value fit for its use. */
const UNFIT = /(\S+) is (?:undefined|not a function|not a constructor|not an object or null)$/;

/**
 * The read of an absent member that `error` may follow from. That is certain if the engine names the
 * member on the line of the read, or names a variable that is called after it.
 * @param {unknown} error
 */
function readBehind(error) {
  const message = messageOf(error, TypeError);
  const unfit = UNFIT.exec(message)?.[1];
  if (!unfit && !/\bundefined\b/.test(message)) return undefined;
  const site = errorSite(error);
  // The engine does not name an imported variable, so its line has to.
  const words = site ? excerpt(site).lines.split(/[^\w$]+/) : [];
  const reads = [...absentReads.values()].reverse().map(({ what, name, at }) => {
    const place = at && errorSite(at);
    const isNamed = at
      ? unfit === name || unfit?.endsWith(name[0] === '[' ? name : `.${name}`)
      : words.includes(name);
    const isHere = place?.file === site?.file && place?.line === site?.line;
    return { what, place, isNamed, isCertain: place && isNamed && (isHere || unfit === name) };
  });
  return (
    reads.find(({ isCertain }) => isCertain) ??
    reads.find(({ isNamed }) => isNamed) ??
    reads.find(({ place }) => place)
  );
}

/** @param {string} name */
function hintForGlobal(name) {
  if (browser && (ONLY_IN_NODE.has(name) || ONLY_IN_COMMONJS.has(name))) {
    return `${name} is part of Node, not of a browser; try: ${commandWith('')}`;
  }
  if (!browser && ONLY_IN_BROWSER.has(name)) {
    return `${name} is part of a browser, not of Node; try: ${commandWith('--browser')}`;
  }
  if (BROWSER_GLOBALS.has(name) || /^HTML\w+Element$/.test(name)) {
    return `${name} is a part of browsers that loopscope does not have, even with --browser`;
  }
  return NODE_GLOBALS.has(name) ? unsupported(name).message : undefined;
}

/**
 * The line to print in place of `error`, if it comes of something missing.
 * @param {unknown} error
 */
function hintFor(error) {
  if (isUnsupported(error)) return error.message;
  const read = readBehind(error);
  return read?.isCertain ? sayLacking(read.what) : hintForGlobal(undefinedName(error));
}

/**
 * What to print after `error`, if there is more to say of where it may come from.
 * @param {unknown} error
 */
function noteFor(error) {
  const read = readBehind(error);
  if (read) {
    const prefix = read.place ? `${excerpt(read.place).where}: ` : '';
    return `${prefix}this may be the cause: ${sayLacking(read.what)}\n`;
  }
  const name = undefinedName(error);
  if (!ONLY_IN_COMMONJS.has(name)) return '';
  return `${name} is only in CommonJS. A file with import, export or a top-level await is an ES module.\n`;
}

module.exports = { hintFor, noteFor };
