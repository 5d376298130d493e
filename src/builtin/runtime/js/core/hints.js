// The one line that a script gets for an uncaught error that comes of what this model lacks.
'use strict';

const { browser, classOf } = require('./native');
const { commandWith, isUnsupported, unsupported } = require('./unsupported');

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
const BROWSER_GLOBALS = setOf(`customElements history indexedDB localStorage location matchMedia
  scheduler screen sessionStorage Worker XMLHttpRequest`);

/** Globals of one model that the other lacks. */
const ONLY_IN_BROWSER = setOf(`MutationObserver addEventListener cancelAnimationFrame document
  requestAnimationFrame requestIdleCallback self window alert postMessage HTMLElement MouseEvent`);
const ONLY_IN_NODE = setOf('Buffer clearImmediate global process setImmediate');
const ONLY_IN_COMMONJS = setOf('__dirname __filename exports module require');

/**
 * The variable that `error` says is not defined, or else ''.
 * @param {unknown} error
 */
function undefinedName(error) {
  if (typeof error !== 'object' || error === null || classOf(error) !== 'Error') return '';
  const message = Object.getOwnPropertyDescriptor(error, 'message')?.value;
  const match = typeof message === 'string' && /^(\w+) is not defined$/.exec(message);
  return match && error instanceof ReferenceError ? match[1] : '';
}

/** @param {string} name */
function hintForGlobal(name) {
  if (browser && (ONLY_IN_NODE.has(name) || ONLY_IN_COMMONJS.has(name))) {
    return `${name} is part of Node, not of a browser; try: ${commandWith('')}`;
  }
  if (!browser && ONLY_IN_BROWSER.has(name)) {
    return `${name} is part of a browser, not of Node; try: ${commandWith('--browser')}`;
  }
  if (BROWSER_GLOBALS.has(name)) {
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
  return hintForGlobal(undefinedName(error));
}

/**
 * What to print after `error`, if Node too would have thrown it, and would have said why.
 * @param {unknown} error
 */
function noteFor(error) {
  const name = undefinedName(error);
  if (!ONLY_IN_COMMONJS.has(name)) return '';
  return `${name} is only in CommonJS. A file with import, export or a top-level await is an ES module.\n`;
}

module.exports = { hintFor, noteFor };
