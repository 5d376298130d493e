// Answers ../places.c: whose script this is, and where a position in it lies in the user's source.
// It also sends each file's text, once, before the first place in it.
'use strict';

const { isAbsolute, resolve } = require('node:path');
const { addon } = require('./addon.js');
const { displayName, EVAL, home, isPackage, readText, toPath } = require('./files.js');
const { findMap } = require('./maps.js');
const { apiName } = require('./names.js');

/** Owner in ../places.h. */
const [PROBE, NODE, SCHEDULER, DRAIN, LOADER, PACKAGE, USER] = [0, 1, 2, 3, 4, 5, 6];
/** A longer file is a bundle that nobody would read here, and would swell every recording. */
const MAX_SOURCE_BYTES = { [PACKAGE]: 256 * 1024, [USER]: 8 * 1024 * 1024 };
const DRAINS = /\b(processTicksAndRejections|runNextTicks)$/;
const { apply } = Reflect;
const functionToString = Function.prototype.toString;
const LINE_END = /\r\n|[\n\r\u2028\u2029]/;

/**
 * @typedef {object} Script
 * @property {number} owner
 * @property {string} path
 * @property {string} [source] what V8 compiled, less any inserts
 * @property {import('./lines/inserts.js').Rewritten} [rewritten] with them
 * @property {string[]} [lines] the same, split when first needed
 * @property {import('./maps.js').Mapping} [mapping]
 */

/** @param {string} path */
function ownerOf(path) {
  // internal/util has the wrapper of promisify(), which would hide the function that it calls.
  if (path.startsWith(`${__dirname}/`) || /^node:internal\/(async_hooks|util)$/.test(path)) {
    return PROBE;
  }
  if (/^node:(timers|internal\/process\/task_queues)/.test(path)) return SCHEDULER;
  if (/^node:(internal\/modules\/|internal\/vm|vm$)/.test(path)) return LOADER;
  if (/^(node|wasm):/.test(path) || /^\[\w+\]-wrapper$/.test(path)) return NODE;
  // Code from eval() and `new Function` has no file, so it counts as its caller's.
  if (!path || path === 'evalmachine.<anonymous>') return PROBE;
  return isPackage(path) ? PACKAGE : USER;
}

/** @param {Script} script */
const linesOf = (script) => (script.lines ??= script.source?.split(LINE_END));

/**
 * A column as V8 has it, as it was before the script was rewritten.
 * @type {(script: Script | undefined, line: number, column: number) => number}
 */
const columnIn = (script, line, column) => script?.rewritten?.columnBefore(line, column) ?? column;

/**
 * @param {boolean} sendsPackages whether packages' frames will be shown, and so their source
 * @param {typeof import('./lines/lines.js')} [lines] if the user's scripts may be rewritten
 */
function createScripts(sendsPackages, lines) {
  /** @type {Map<number, Script>} */
  const byId = new Map();
  /** @type {Map<string, Script>} */
  const byPath = new Map();
  /** @type {Set<string>} */
  const sent = new Set();

  /**
   * The file as it was saved is preferred to what V8 compiled, from which types may be stripped.
   * @type {(path: string, owner: number, fallback?: string) => string}
   */
  function send(path, owner, fallback) {
    const file = displayName(path);
    if (!file || sent.has(file) || (owner === PACKAGE && !sendsPackages)) return file;
    const maxBytes = MAX_SOURCE_BYTES[owner];
    const saved = isAbsolute(path) && !EVAL.test(path) ? readText(path, maxBytes) : undefined;
    const text = saved ?? fallback;
    if (typeof text !== 'string') return file;
    sent.add(file);
    if (text.length <= maxBytes) addon.source(file, text.replace(/^\ufeff/, ''));
    return file;
  }

  /** @type {(name: unknown, mapUrl?: unknown) => Script} */
  function newScript(name, mapUrl) {
    const path = typeof name === 'string' ? toPath(name) : '';
    const owner = ownerOf(path);
    if (owner < PACKAGE) return { owner, path };
    const script = { owner, path, mapping: owner === USER ? findMap(path, mapUrl) : undefined };
    byPath.set(path, script);
    return script;
  }

  /** @type {(script: Script, line: number, column: number) => import('./addon.js').Place} */
  function place(script, line, column) {
    const original = script.mapping?.find(line, column);
    if (line === 0 && column > 0 && script.source?.startsWith('\ufeff')) column--;
    const at = original ?? { path: script.path, text: script.source, line, column };
    const owner = original && isPackage(original.path) ? PACKAGE : script.owner;
    const file = send(at.path, owner, at.text);
    return file ? { owner, file, line: at.line + 1, column: at.column + 1 } : { owner };
  }

  return {
    /** @type {import('./addon.js').StartOptions['describe']} */
    describe(id, name, source, mapUrl) {
      const script = byId.get(id) ?? newScript(name, mapUrl);
      if (script.owner === USER && source)
        script.rewritten = lines?.findInserts(script.path, source);
      if (script.owner >= PACKAGE) script.source = script.rewritten?.source ?? source;
      byId.set(id, script);
      return script.owner;
    },

    /** @type {import('./addon.js').StartOptions['locate']} */
    locate(id, line, column, functionName) {
      const script = byId.get(id) ?? { owner: PROBE, path: '' };
      const { owner } = script;
      const name = typeof functionName === 'string' ? functionName : '';
      if (owner >= PACKAGE) {
        column = columnIn(script, line, column);
        const found = { ...place(script, line, column), name };
        if (found.owner !== USER || !script.rewritten) return found;
        return { ...found, isRewritten: true, within: lines?.findAwaiter(script, line, column) };
      }
      return { owner: owner === SCHEDULER && DRAINS.test(name) ? DRAIN : owner, name };
    },

    /** @type {import('./addon.js').StartOptions['nameCall']} */
    nameCall(id, functionName, callerId, line, column) {
      const caller = byId.get(callerId);
      const name = typeof functionName === 'string' ? functionName : '';
      return apiName(
        byId.get(id)?.path ?? '',
        name,
        (caller && linesOf(caller)?.[line]) ?? '',
        columnIn(caller, line, column),
      );
    },

    /** @type {import('./addon.js').StartOptions['textOf']} */
    textOf: (callback) => apply(functionToString, callback, []),

    /** @param {number} id */
    byId: (id) => byId.get(id),

    /**
     * The place of a point in a rewritten script, unless that is in what a compiler added.
     * @type {(script: Script, line: number, column: number, from: number) => import('./addon.js').Place | undefined}
     */
    placeOfPoint(script, line, column, from) {
      if (script.mapping?.covers(line, column, from) === false) return undefined;
      const found = place(script, line, column);
      return found.owner === USER ? found : undefined;
    },

    /**
     * The start of a script's file. That of a bundle is its first of the user's.
     * @type {(script: Script) => import('./addon.js').Place}
     */
    placeOfTop(script) {
      const path = [...(script.mapping?.paths ?? [])].find((each) => !isPackage(each));
      const file = path && isAbsolute(path) ? send(path, USER) : '';
      const shown = sent.has(file) ? file : send(script.path, USER, script.source);
      return { owner: USER, file: shown, line: 1, column: 1 };
    },

    /** @param {import('./addon.js').Position} position */
    pathOf: ([id]) => byId.get(id)?.path ?? '',

    /**
     * The place of a position, if that is in the user's code.
     * @param {import('./addon.js').Position} position
     */
    userPlace([id, line, column]) {
      const script = byId.get(id);
      const found =
        script?.owner === USER ? place(script, line, columnIn(script, line, column)) : undefined;
      return found?.owner === USER ? found : undefined;
    },

    /**
     * The same for a frame in the text of a stack. A source map leads to another file, which has
     * none, unless a loader compiled the script under the original's name.
     * @type {(name: string, line: number, column: number, isMapped: boolean) => import('./addon.js').Place | undefined}
     */
    userPlaceInText(name, line, column, isMapped) {
      const path = toPath(name);
      const script = byPath.get(path) ?? { owner: ownerOf(path), path };
      if (script.owner !== USER) return undefined;
      const isOriginal = isMapped && script.mapping?.paths.has(path);
      return place(isOriginal ? { owner: USER, path } : script, line, column);
    },

    /**
     * The line at a position as V8 compiled it, which is what Node shows above a syntax error.
     * @param {import('./addon.js').Position} position
     */
    excerpt([id, line, column]) {
      const script = byId.get(id);
      const code = script && linesOf(script)?.[line];
      if (!script || code === undefined) return undefined;
      return { path: script.path, line, column: columnIn(script, line, column), code };
    },

    /**
     * Sends the main script, which the viewer opens on, before any of it has run.
     * @param {string} file
     */
    sendFile(file) {
      const code = Reflect.get(process, '_eval');
      if (typeof code === 'string' && file === displayName('[eval]')) send('[eval]', USER, code);
      else send(resolve(home, file), USER);
    },
  };
}

module.exports = { createScripts };
