// Every way by which the user's code gets to V8, with a chance to change it on the way.
//
// None may add a job or a read to the program's loop, nor take one away. A hook on Node's module
// loader would, so ours goes there only on top of one that the program has put there itself.
'use strict';

const fs = require('node:fs');
const Module = require('node:module');
const { pathToFileURL } = require('node:url');
const vm = require('node:vm');
const { addon } = require('../addon.js');
const { home, PACKAGES, toPath } = require('../files.js');
const { apply, binding, wrap } = require('../wrap.js');
const { PREFIX } = require('./inserts.js');

/**
 * @typedef {object} Editor
 * @property {(path: string) => boolean} wants
 * @property {(source: string, path: string, request: import('./treat.js').Request) => string} edit
 * @property {boolean} variables
 */

const { readFileSync, statSync } = fs;
const MODULE_FILE = /\.(m?js|[cm]?ts)$/;

/** @type {(format: unknown) => import('./treat.js').Request} */
function requestFor(format) {
  const [, goal, types] = /^(commonjs|module)?-?(typescript)?$/.exec(String(format)) ?? [];
  return { goal: /** @type {any} */ (goal), hasTypes: Boolean(types) };
}

/** @param {Editor} editor */
function editRequired({ wants, edit }) {
  wrap(Module.prototype, '_compile', (original, self, args) => {
    const [source, path, format] = args;
    if (typeof source === 'string' && typeof path === 'string' && wants(path)) {
      args[0] = edit(source, path, requestFor(format));
    }
    return apply(original, self, args);
  });
}

/**
 * Node compiles the code of `-e` out of reach, but first a wrapper, which it asks to run that code.
 * Ours runs in its place. It could not `import()`, and has no value for `-p` to print.
 * @param {Editor} editor
 */
function editEvaluated({ edit }) {
  const { Script } = vm;
  const text = Reflect.get(process, '_eval');
  const prints = process.execArgv.some((word) => /^(-pe?|--print)(=|$)/.test(word));
  if (typeof text !== 'string' || prints || /\bimport\s*\(/.test(text)) return;
  // What Node does to it, so that the name means the module and not Web Crypto.
  const source = /\bcrypto\b/.test(text) ? `(crypto=>{{${text}}})(require('node:crypto'))` : text;
  wrap(Module.prototype, '_compile', (original, self, args) => {
    const runner = apply(original, self, args);
    if (args[1] !== '[eval]-wrapper') return runner;
    const code = edit(source, '[eval]', { goal: 'eval' });
    if (code === source) return runner;
    // The variables that the inserts declare at its top become globals, but need not be listed.
    for (const [, name] of code.matchAll(/\bvar ([\w$]+)/g))
      if (name.startsWith(PREFIX)) Reflect.defineProperty(globalThis, name, { writable: true });
    return () => new Script(code, { filename: '[eval]' }).runInThisContext();
  });
}

/**
 * Node's loader reads a module as bytes, and has a TextDecoder make them into text just before it
 * compiles them. Which file those are is known from the files that have been opened.
 * @param {Editor} editor
 */
function editImported({ wants, edit }) {
  /** @type {Map<number, Set<string>>} by size */
  const opened = new Map();
  let isReading = false;

  /** @param {Uint8Array} bytes */
  function findFile(bytes) {
    isReading = true;
    try {
      return [...(opened.get(bytes.length) ?? [])].find((path) => readFileSync(path).equals(bytes));
    } catch {
      return undefined;
    } finally {
      isReading = false;
    }
  }

  /** @type {import('../wrap.js').Trap} */
  function decode(original, self, args) {
    const source = apply(original, self, args);
    if (!opened.has(args[0]?.length)) return source;
    // It decodes CommonJS too, to look for exports, and a file of either kind to tell which it is.
    const [script, name = ''] = addon.callerOf(1) ?? [];
    const path = script === 'node:internal/modules/esm/translators' && findFile(args[0]);
    const hasTypes = Boolean(path && path.endsWith('ts'));
    if (!path || name !== (hasTypes ? '' : 'moduleStrategy')) return source;
    return edit(source, path, { goal: path.endsWith('.cts') ? 'commonjs' : 'module', hasTypes });
  }

  /** @type {import('../wrap.js').Trap} */
  function open(original, self, args) {
    const [path] = args;
    if (!isReading && typeof path === 'string' && MODULE_FILE.test(path) && wants(path)) {
      try {
        const { size } = statSync(path);
        if (opened.size === 0) wrap(TextDecoder.prototype, 'decode', decode);
        opened.set(size, (opened.get(size) ?? new Set()).add(path));
      } catch {
        // Opening it will fail too.
      }
    }
    return apply(original, self, args);
  }

  for (const method of ['open', 'openFileHandle']) wrap(binding('fs'), method, open);
}

/** @param {Editor} editor */
function editHooked({ wants, edit, variables }) {
  let count = 0;
  wrap(Module, 'register', (original, self, args) => {
    const result = apply(original, self, args);
    const data = { variables, packages: PACKAGES, home: pathToFileURL(home).href };
    apply(original, self, [`${pathToFileURL(`${__dirname}/hook.js`)}?${++count}`, { data }]);
    return result;
  });

  /** @type {(url: string, context: object, next: Function) => object} */
  function load(url, context, next) {
    const loaded = next(url, context);
    const request = requestFor(loaded.format);
    if (request.goal !== 'module' || !loaded.source || !wants(toPath(url))) return loaded;
    const text = typeof loaded.source === 'string' ? loaded.source : Buffer.from(loaded.source);
    return { ...loaded, source: edit(text.toString(), toPath(url), request) };
  }
  /** @type {{deregister: () => void} | undefined} */
  let ours;
  wrap(Module, 'registerHooks', (original, self, args) => {
    const theirs = apply(original, self, args);
    if (!args[0].load) return theirs;
    ours?.deregister();
    ours = apply(original, self, [{ load }]);
    return theirs;
  });
}

/** @param {Editor} editor */
function editInVm({ wants, edit }) {
  /** @type {(args: any[], at: number, goal: import('./treat.js').Request['goal']) => any[]} */
  function edited(args, at, goal) {
    const options = typeof args[at] === 'string' ? { filename: args[at] } : (args[at] ?? {});
    const { filename, identifier, lineOffset, columnOffset, cachedData } = options;
    const name = filename ?? identifier;
    if (typeof name === 'string' && typeof args[0] === 'string' && !cachedData) {
      const path = toPath(name);
      if (wants(path)) args[0] = edit(args[0], path, { goal, lineOffset, columnOffset });
    }
    return args;
  }
  /** @type {[key: string, at: number, goal: import('./treat.js').Request['goal']][]} */
  const ways = [
    ['Script', 1, 'script'],
    ['SourceTextModule', 1, 'module'],
    ['compileFunction', 2, 'commonjs'],
    ['runInContext', 2, 'script'],
    ['runInThisContext', 1, 'script'],
  ];
  for (const [key, at, goal] of ways) {
    const original = Reflect.get(vm, key);
    /** @type {ProxyHandler<any>} */
    const traps = {
      apply: (target, self, args) => apply(target, self, edited(args, at, goal)),
      construct: (target, args, made) => Reflect.construct(target, edited(args, at, goal), made),
    };
    if (original) Reflect.set(vm, key, new Proxy(original, traps));
  }
}

/** @param {Editor} editor */
function editLoads(editor) {
  editRequired(editor);
  editEvaluated(editor);
  editImported(editor);
  editHooked(editor);
  editInVm(editor);
}

module.exports = { editLoads };
