// `require`.
'use strict';

const host = require('../../core/host');
const { api, lazy } = require('../../core/native');
const sources = require('../../core/source');
const { folderOf, formatOf, readJson, resolveRequire } = require('./resolve');

// Every script loads this file, so it does without the tables of core/missing.js.
const missing = () => require('../../core/unsupported');

class Module {
  /** @param {string} id @param {string} filename */
  constructor(id, filename) {
    this.id = id;
    this.path = folderOf(filename);
    /** @type {any} */
    this.exports = {};
    this.filename = filename;
    this.loaded = false;
    /** @type {Module[]} */
    this.children = [];
  }

  /** @param {string} specifier */
  require(specifier) {
    return requireFrom(this.filename, this)(specifier);
  }
}
Object.assign(Module.prototype, { isPreloading: false, parent: null });
lazy(Module.prototype, 'load', () => missing().readAbsent('module.load', 'load'));
lazy(Module.prototype, 'paths', () => missing().readAbsent('module.paths', 'paths'));

/** @type {Record<string, Module>} */
const cache = Object.create(null);
/** @type {Module | undefined} */
let mainModule;

/** @param {Module} module @param {Function} body */
function run(module, body) {
  const { exports, filename, path } = module;
  body.call(exports, exports, requireFrom(filename, module), module, filename, path);
}

/** @param {Module} module */
function compileAndRun(module) {
  const path = module.filename;
  const format = sources.loading(() => formatOf(path));
  if (format === 'json') {
    module.exports = sources.loading(() => readJson(path));
    return;
  }
  const unit = sources.loading(() => sources.load(path, format));
  if (unit.form === 'module') module.exports = host.requireModule(path);
  else run(module, /** @type {Function} */ (unit.compiled));
}

/**
 * The exports of the file at `path`, which is run the first time.
 * @param {string} path
 * @param {Module} [parent]
 */
function load(path, parent) {
  if (cache[path]) return cache[path].exports;
  const module = (cache[path] = new Module(path, path));
  if (parent) Object.defineProperty(module, 'parent', { value: parent });
  parent?.children.push(module);
  try {
    compileAndRun(module);
    module.loaded = true;
  } finally {
    if (!module.loaded) delete cache[path];
  }
  return module.exports;
}

/** @param {unknown} specifier */
function isBuiltin(specifier) {
  if (typeof specifier !== 'string')
    throw require('../errors').invalidArgType('id', 'of type string', specifier);
  return require('./builtins').isBuiltin(specifier);
}

/**
 * The `require` of the file at `path`.
 * @param {string} path
 * @param {Module} [module]
 */
function requireFrom(path, module) {
  /** @param {string} specifier */
  const find = (specifier) => sources.loading(() => resolveRequire(specifier, path));
  /** @param {string} specifier */
  const requireOne = (specifier) =>
    isBuiltin(specifier) ? require('./builtins').load(specifier) : load(find(specifier), module);
  /** @param {string} specifier @param {object} [options] */
  function resolve(specifier, options) {
    if (isBuiltin(specifier)) return specifier;
    if (!specifier.startsWith('/')) missing().refuseOptions(options, 'require.resolve');
    return find(specifier);
  }
  const made = Object.assign(api('require', requireOne), { resolve, main: mainModule, cache });
  lazy(made, 'extensions', () => missing().readAbsent('require.extensions', 'extensions'));
  lazy(resolve, 'paths', () => missing().readAbsent('require.resolve.paths', 'paths'));
  return made;
}

/** @param {import('../../core/source').Source} source @param {Function} body */
function prepareMain({ path }, body) {
  const module = (mainModule = cache[path] = new Module('.', path));
  return () => {
    run(module, body);
    module.loaded = true;
  };
}

module.exports = { load, main: () => mainModule, prepareMain, requireFrom };
