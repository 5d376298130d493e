// Keeps the inserts out of what the program can see: the text of its functions, the columns in its
// stack traces, and the code that Node quotes in an error.
'use strict';

const Module = require('node:module');
const { pathToFileURL } = require('node:url');
const { isNativeError } = require('node:util').types;
const { addon } = require('../addon.js');
const { toPath } = require('../files.js');
const { apply, wrap } = require('../wrap.js');
const { hasInserts, PREFIX, tidy, withoutInserts } = require('./inserts.js');

/** @typedef {import('./inserts.js').Rewritten} Rewritten */

const { DOMException } = /** @type {any} */ (globalThis);
/** One file may be running in a few forms, as when it is both required and imported. */
const MAX_FORMS = 4;

/** Node's own code, but for what asks on the program's behalf. */
const ASKS_BY_POSITION = /^node:(?!internal\/source_map\/source_map$)/;

/** @type {Map<string, Rewritten[]>} by path, the latest first */
const scripts = new Map();

/** @type {(path: string, script: Rewritten) => void} */
function noteScript(path, script) {
  const others = scripts.get(path)?.filter(({ code }) => code !== script.code) ?? [];
  scripts.set(path, [script, ...others].slice(0, MAX_FORMS));
}

/** @type {(site: any) => Rewritten | undefined} */
function scriptOf(site) {
  const forms = scripts.get(toPath(site.getFileName() ?? ''));
  const [line, column] = forms ? [site.getLineNumber() - 1, site.getColumnNumber() - 1] : [0, 0];
  return forms?.find((script) => script.find(line, column).at === site.getPosition());
}

/** V8's own methods cannot be replaced. This takes the rest of them when it first meets one. */
class CallSite {
  #site;
  #script;

  /** @param {any} site @param {Rewritten} script */
  constructor(site, script) {
    this.#site = site;
    this.#script = script;
    if ('getFileName' in this) return;
    for (const name of Object.getOwnPropertyNames(Object.getPrototypeOf(site))) {
      if (Object.hasOwn(CallSite.prototype, name)) continue;
      /** @this {CallSite} */
      const value = function () {
        return this.#site[name]();
      };
      Object.defineProperty(CallSite.prototype, name, { value });
    }
  }

  /** @type {(line: number, column: number) => number} both from 1 */
  #column(line, column) {
    return this.#script.columnBefore(line - 1, column - 1) + 1;
  }

  getColumnNumber() {
    return this.#column(this.#site.getLineNumber(), this.#site.getColumnNumber());
  }

  getEnclosingColumnNumber() {
    return this.#column(this.#site.getEnclosingLineNumber(), this.#site.getEnclosingColumnNumber());
  }

  getPosition() {
    return withoutInserts(this.#script.code.slice(0, this.#site.getPosition())).length;
  }

  toString() {
    return this.#site.toString().replace(/\d+(?=\)?$)/, this.getColumnNumber());
  }
}

/**
 * Called with the frames of each stack trace, before Node or the program formats them.
 * @type {(error: unknown, sites: any[]) => void}
 */
function mendStack(error, sites) {
  let count = 0;
  for (const site of sites) {
    if (site.getFileName()?.startsWith(`${__dirname}/`)) continue;
    const script = scriptOf(site);
    sites[count++] = script ? new CallSite(site, script) : site;
  }
  sites.length = count;
  const message = isNativeError(error) && Object.getOwnPropertyDescriptor(error, 'message')?.value;
  if (typeof message === 'string' && message.includes(PREFIX)) {
    Object.defineProperty(error, 'message', { value: tidy(message) });
  }
}

/** @param {object} prototype the Function.prototype of a context */
function mendToString(prototype) {
  const own = prototype.toString;
  wrap(prototype, 'toString', (original, self, args) => {
    const text = apply(original, self === standIn ? own : self, args);
    return hasInserts(text) ? withoutInserts(text) : text;
  });
  const standIn = prototype.toString;
}

/**
 * Node has a few positions straight from V8, and not from a stack trace: of a test, of a failed
 * assert.ok(), of an uncaught error. Through a source map a wrong column would be a wrong line.
 */
function mendSourceMaps() {
  /** @type {WeakMap<object, Rewritten | undefined>} */
  const owners = new WeakMap();
  /** @param {object} map */
  const ownerOf = (map) => {
    const isIts = (/** @type {string} */ path) =>
      Module.findSourceMap(pathToFileURL(path).href) === map;
    if (!owners.has(map)) owners.set(map, scripts.get([...scripts.keys()].find(isIts) ?? '')?.[0]);
    return owners.get(map);
  };
  wrap(Module.SourceMap.prototype, 'findEntry', (original, map, args) => {
    const script = addon.isFormatting() ? undefined : ownerOf(map);
    if (!script || !ASKS_BY_POSITION.test(addon.callerOf(0)?.[0] ?? '')) {
      return apply(original, map, args);
    }
    return apply(original, map, [args[0], script.columnBefore(args[0], args[1])]);
  });
}

/** Node prints the line that threw, as V8 has it, once nothing has handled the error. */
function mendLastWords() {
  wrap(process, '_fatalException', (original, self, args) => {
    const isHandled = apply(original, self, args);
    if (!isHandled) addon.tidyLastWords();
    return isHandled;
  });
}

/** A function that cannot be cloned is quoted in an error whose message is no property of its own. */
function mendCloneErrors() {
  const message = Object.getOwnPropertyDescriptor(DOMException.prototype, 'message') ?? {};
  wrap(message, 'get', (original, self, args) => tidy(apply(original, self, args)));
  Object.defineProperty(DOMException.prototype, 'message', message);
}

function startDisguise() {
  addon.disguise(mendStack, tidy, !process.execArgv.some((word) => /^--stack[-_]size/.test(word)));
  mendSourceMaps();
  mendLastWords();
  mendCloneErrors();
}

module.exports = { mendToString, noteScript, startDisguise };
