// The one line that a script gets for an uncaught error that comes of what this model lacks.
'use strict';

const host = require('./host');
const { STAND_INS } = require('./missing');
const { binding, browser, classOf, lazyGetters } = require('./native');
const { excerpt, syntaxProblem } = require('./source');
const { S_ } = require('./stored');
const { absentReads, lacking, lackOf, sayLacking, sayWayTo } = require('./unsupported');

/** @typedef {{lack: import('./bindings').Lack, line?: string, note?: string}} Hint */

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

/** Those of them that the browser model has. */
const SHARED_GLOBALS = setOf(`FormData Headers MessageChannel MessageEvent MessagePort Response
  URLSearchParams`);

/** A browser's globals that neither model has. */
const BROWSER_GLOBALS =
  setOf(`Audio AudioContext caches CSS customElements devicePixelRatio DOMParser
  history indexedDB innerHeight innerWidth location matchMedia NodeList Notification OffscreenCanvas
  Option scheduler screen scrollBy scrollTo scrollX scrollY SharedWorker speechSynthesis`);

/** Globals of one model that the other lacks. */
const ONLY_IN_BROWSER = setOf(`addEventListener alert cancelAnimationFrame cancelIdleCallback
  dispatchEvent document Element getComputedStyle HTMLElement InputEvent KeyboardEvent localStorage
  MouseEvent MutationObserver PointerEvent postMessage removeEventListener reportError
  requestAnimationFrame requestIdleCallback self sessionStorage window XMLHttpRequest`);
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

/** Whether the script has touched what only this model has, and so would fail on the other. */
function isBoundHere() {
  if (!browser) return host.nodeModule !== undefined;
  const getter = Object.getOwnPropertyDescriptor(globalThis, 'document')?.get;
  return !getter || !lazyGetters.has(getter) || require('./files').main().isPage;
}

/** @param {string} name a global of the other model @returns {Hint} */
function hintForOtherModel(name) {
  const lack = isBoundHere() ? {} : lacking(name, { host: browser ? 'builtin' : 'browser' });
  const fact = browser
    ? S_('{name} is part of Node, not of a browser', { name })
    : S_('{name} is part of a browser, not of Node', { name });
  const line = lack.host
    ? fact + sayWayTo(lack.host)
    : S_('{fact}, and no host has all that this script uses', { fact });
  return { lack: { ...lack, what: name }, line };
}

/** @param {string} name @returns {Hint | undefined} */
function hintForGlobal(name) {
  if (browser ? ONLY_IN_NODE.has(name) || ONLY_IN_COMMONJS.has(name) : ONLY_IN_BROWSER.has(name))
    return hintForOtherModel(name);
  const isRefused = !NODE_GLOBALS.has(name) && setOf(STAND_INS.window).has(name);
  if (isRefused || BROWSER_GLOBALS.has(name) || /^HTML\w+Element$/.test(name)) {
    const line = S_('{name} is a part of browsers that even the browser model does not have', {
      name,
    });
    return { lack: { what: name }, line };
  }
  // Only a newer Node has a navigator, and that has no geolocation.
  const isForPage = name === 'navigator' && !isBoundHere();
  const lack =
    NODE_GLOBALS.has(name) &&
    lacking(name, isForPage ? { host: 'browser' } : { isShared: SHARED_GLOBALS.has(name) });
  return lack ? { lack, line: sayLacking(lack) } : undefined;
}

/**
 * What `error` comes of, if that is something missing; with a line to print in its place, or if the
 * link is not certain a note to print after it.
 * @param {unknown} error
 * @returns {Hint | undefined}
 */
function hintFor(error) {
  const known = lackOf(error);
  if (known) return { lack: known, line: /** @type {Error} */ (error).message };
  const unparsed = syntaxProblem(error)?.unparsed;
  if (unparsed && !browser) return { lack: { host: 'node', unparsed } };
  const read = readBehind(error);
  if (!read) return hintForGlobal(undefinedName(error));
  const lack = lacking(read.what);
  if (read.isCertain) return { lack, line: sayLacking(lack) };
  const prefix = read.place ? `${excerpt(read.place).where}: ` : '';
  return { lack, note: `${prefix}this may be the cause: ${sayLacking(lack)}\n` };
}

/**
 * What to print after any other `error`, if there is more to say of it.
 * @param {unknown} error
 */
function noteFor(error) {
  const name = undefinedName(error);
  if (!ONLY_IN_COMMONJS.has(name)) return '';
  return `${name} is only in CommonJS. A file with import, export or a top-level await is an ES module.\n`;
}

module.exports = { hintFor, noteFor, ONLY_IN_BROWSER };
