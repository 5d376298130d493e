// Answers ../places.c: whose script this is, and where a position in it lies in the user's source.
// It also sends each file's text, once, before the first place in it.
'use strict';

const { readFileSync, statSync } = require('node:fs');
const { SourceMap } = require('node:module');
const { isAbsolute, resolve } = require('node:path');
const { pathToFileURL } = require('node:url');
const { addon } = require('./addon.js');
const { displayName, EVAL, home, isPackage, toPath } = require('./files.js');
const { apiName } = require('./names.js');

/** Owner in ../places.h. */
const [PROBE, NODE, SCHEDULER, DRAIN, LOADER, PACKAGE, USER] = [0, 1, 2, 3, 4, 5, 6];
/** A longer file is a bundle that nobody would read here, and would swell every recording. */
const MAX_SOURCE_BYTES = { [PACKAGE]: 256 * 1024, [USER]: 8 * 1024 * 1024 };
const MAX_MAP_BYTES = 64 * 1024 * 1024;
const MAP_COMMENT = /^\/\/[#@] sourceMappingURL=(\S+)/gm;
const DRAINS = /\b(processTicksAndRejections|runNextTicks)$/;
const LINE_END = /\r\n|[\n\r\u2028\u2029]/;
const STACK_FRAME = /^\s+at (?:async )?(?:.*? \()?(.+?):(\d+):(\d+)\)?(?: \{)?$/gm;

/**
 * @typedef {object} Script
 * @property {number} owner
 * @property {string} path
 * @property {string} [source] what V8 compiled
 * @property {string[]} [lines] the same, split when first needed
 * @property {{map: SourceMap, base: URL, payload: any}} [mapping]
 */

/** @type {(path: string, maxBytes: number) => string | undefined} */
function readText(path, maxBytes) {
  try {
    const status = statSync(path);
    return status.isFile() && status.size <= maxBytes ? readFileSync(path, 'utf8') : undefined;
  } catch {
    return undefined;
  }
}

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

/**
 * A script with a map that is missing or broken is shown as it ran.
 * @type {(path: string, source: string) => Script['mapping']}
 */
function loadMapping(path, source) {
  const address = [...source.matchAll(MAP_COMMENT)].at(-1)?.[1];
  if (!address) return undefined;
  try {
    const script = pathToFileURL(path);
    const base = address.startsWith('data:') ? script : new URL(address, script);
    const text = address.startsWith('data:')
      ? Buffer.from(address.slice(address.indexOf(',') + 1), 'base64').toString()
      : readText(toPath(base.href), MAX_MAP_BYTES);
    const payload = JSON.parse(text ?? '');
    return { map: new SourceMap(payload), base, payload };
  } catch {
    return undefined;
  }
}

/**
 * @param {NonNullable<Script['mapping']>} mapping
 * @param {number} line from 0
 * @param {number} column likewise
 */
function findOriginal({ map, base, payload }, line, column) {
  const entry = map.findEntry(line, column);
  if (!('originalSource' in entry) || !entry.originalSource) return undefined;
  // Bundlers make up addresses, such as webpack://app/./src/a.js.
  const root = payload.sourceRoot ? payload.sourceRoot.replace(/\/?$/, '/') : '';
  const address = `${root}${entry.originalSource}`;
  const path = /^(?!file:)[\w+.-]+:/.test(address)
    ? address.replace(/^[\w+.-]+:\/\/[^/]*\/(\.\/)?/, '')
    : toPath(new URL(address, base).href);
  const text = payload.sourcesContent?.[payload.sources?.indexOf(entry.originalSource)];
  return { path, text, line: entry.originalLine, column: entry.originalColumn };
}

/** @param {boolean} sendsPackages whether packages' frames will be shown, and so their source */
function createScripts(sendsPackages) {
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

  /** @type {(name: unknown, source?: string) => Script} */
  function newScript(name, source) {
    const path = typeof name === 'string' ? toPath(name) : '';
    const owner = ownerOf(path);
    if (owner < PACKAGE) return { owner, path };
    const compiled = owner === USER ? (source ?? readText(path, MAX_MAP_BYTES)) : undefined;
    const script = { owner, path, source, mapping: loadMapping(path, compiled ?? '') };
    byPath.set(path, script);
    return script;
  }

  /** @type {(script: Script, line: number, column: number) => import('./addon.js').Place} */
  function place(script, line, column) {
    const original = script.mapping && findOriginal(script.mapping, line, column);
    const at = original ?? { path: script.path, text: script.source, line, column };
    const owner = original && isPackage(original.path) ? PACKAGE : script.owner;
    const file = send(at.path, owner, at.text);
    return file ? { owner, file, line: at.line + 1, column: at.column + 1 } : { owner };
  }

  return {
    /** @type {import('./addon.js').StartOptions['describe']} */
    describe(id, name, source) {
      const script = newScript(name, source);
      byId.set(id, script);
      return script.owner;
    },

    /** @type {import('./addon.js').StartOptions['locate']} */
    locate(id, line, column, functionName) {
      const script = byId.get(id) ?? { owner: PROBE, path: '' };
      const { owner } = script;
      const name = typeof functionName === 'string' ? functionName : '';
      if (owner >= PACKAGE) return { ...place(script, line, column), name };
      return { owner: owner === SCHEDULER && DRAINS.test(name) ? DRAIN : owner, name };
    },

    /** @type {import('./addon.js').StartOptions['nameCall']} */
    nameCall(id, functionName, callerId, line, column) {
      const caller = byId.get(callerId);
      if (caller) caller.lines ??= caller.source?.split(LINE_END);
      const name = typeof functionName === 'string' ? functionName : '';
      return apiName(byId.get(id)?.path ?? '', name, caller?.lines?.[line] ?? '', column);
    },

    /**
     * The innermost place of the user's in the text of an error's stack.
     * @param {string} stack
     */
    findInStack(stack) {
      for (const [, name, line, column] of stack.matchAll(STACK_FRAME)) {
        const script = byPath.get(toPath(name)) ?? newScript(name);
        if (script.owner === USER) return place(script, Number(line) - 1, Number(column) - 1);
      }
      return undefined;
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
