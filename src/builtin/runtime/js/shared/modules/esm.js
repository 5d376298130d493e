// ES modules: static imports, import() and require() of one.
'use strict';

const files = require('../../core/files');
const host = require('../../core/host');
const { offClock } = require('../../core/library');
const { binding, browser, modules, promiseDetails } = require('../../core/native');
const sources = require('../../core/source');
const builtins = require('./builtins');
const { folderOf, formatOf, resolveImport, resolveRequire, toFileUrl } = require('./resolve');

/** @import { ModuleRecord, Tasks } from '../../core/bindings' */

const tasks = /** @type {Tasks} */ (binding('tasks'));

/**
 * Node 24 loads a module in microtasks of its own, which take turns with the script's. These are
 * the turns that it takes before a module's body runs, and from there to the promise's fulfilment.
 */
const ROUNDS_TO_LOAD = 4;
const ROUNDS_PER_LEVEL = 2;
const ROUNDS_TO_FIND_LOADED = 1;
const ROUNDS_TO_FINISH = 3;
/** And those to report a file that is not there, or the failure of the main module. */
const ROUNDS_TO_FAIL = 2;

/** The export that stands for all of a CommonJS module's, in either direction. */
const WHOLE_EXPORTS = 'module.exports';

/** By path, or by "node:" and a name. @type {Map<string, ModuleRecord>} */
const records = new Map();
/** How far below the last import() each module was first met. @type {Map<string, number>} */
let levels = new Map();
/**
 * What each facade has in `import.meta`, by the name it was compiled with.
 * @type {Map<string, object>}
 */
const facades = new Map();

/**
 * An ES module that stands for something else, which is loaded when its turn comes to be evaluated.
 * @param {string} key
 * @param {string[]} names what it exports besides the default
 * @param {() => unknown} load
 * @param {(loaded: any, name: string) => unknown} [pick]
 */
function facade(key, names, load, pick = (loaded, name) => loaded?.[name]) {
  const name = `loopscope:${key}`;
  const lines = ['const loaded = import.meta.load();', 'export default loaded;'];
  for (const [index, exported] of [...new Set(names)].entries()) {
    if (exported === 'default') continue;
    const quoted = JSON.stringify(exported);
    const value = exported === WHOLE_EXPORTS ? 'loaded' : `import.meta.pick(loaded, ${quoted})`;
    lines.push(`const _${index} = ${value}; export { _${index} as ${quoted} };`);
  }
  facades.set(name, { load, pick });
  return /** @type {ModuleRecord} */ (files.native.compile('module', name, lines.join('\n'), 0));
}

/**
 * Exports must be known before a file runs, so as in Node they are read off its text.
 * @param {{path: string, text: string}} file
 * @param {string[]} [outer] the files that pass this one's exports on
 * @returns {string[]}
 */
function guessExports({ path, text }, outer = []) {
  const assigned = /\bexports(?:\.([\w$]+)|\[['"](.+?)['"]\])\s*=|\bexports\s*,\s*['"](.+?)['"]/g;
  const names = [...text.matchAll(assigned)].map((match) => match[1] ?? match[2] ?? match[3]);
  for (const [, literal] of text.matchAll(/\bmodule\.exports\s*=\s*\{([^{}]*)/g)) {
    for (const match of literal.matchAll(/(?:^|,)\s*['"]?([\w$]+)/g)) names.push(match[1]);
  }
  const passedOn = /(?:\bmodule\.exports\s*=\s*|__exportStar\(|\.\.\.)require\(['"](\..*?)['"]\)/g;
  for (const [, specifier] of outer.includes(path) ? [] : text.matchAll(passedOn)) {
    try {
      names.push(...guessExports(files.read(resolveRequire(specifier, path)), [...outer, path]));
    } catch {
      // The file's own require() will say what is wrong, if it ever runs.
    }
  }
  return names;
}

/** @param {string} specifier */
function builtinRecord(specifier) {
  const exports = builtins.load(specifier);
  // What the built-in loop lacks is there as a hidden member, which must link too.
  const names = Object.getOwnPropertyNames(exports).filter(
    (name) => !['arguments', 'caller', 'prototype'].includes(name),
  );
  return facade(specifier, names, () => exports, require('../../core/unsupported').importMember);
}

/** @param {string} path */
function fileRecord(path) {
  const format = files.main().isPage && !path.endsWith('.json') ? 'module' : formatOf(path);
  const load = () => require('./commonjs').load(path);
  if (format === 'json') return facade(path, [], load);
  const { source, form, compiled } = sources.load(path, format);
  if (form === 'module') return /** @type {ModuleRecord} */ (compiled);
  return facade(path, [...guessExports(source), WHOLE_EXPORTS], load);
}

/** @param {string | undefined} name a module's, as the engine has it */
function pathOf(name) {
  return (sources.named(name) ?? files.main()).path;
}

/** @param {string} specifier @param {string | undefined} importer */
function keyOf(specifier, importer) {
  if (builtins.isBuiltin(specifier)) return `node:${builtins.bare(specifier)}`;
  const { isPage, path } = files.main();
  // The root of a page's site is its folder.
  const [target, from] =
    isPage && /^\/(?!\/)/.test(specifier) ? [`.${specifier}`, path] : [specifier, pathOf(importer)];
  return sources.loading(() => resolveImport(target, from));
}

/** @param {string} key */
function recordOf(key) {
  const make = key.startsWith('/') ? fileRecord : builtinRecord;
  const record = records.get(key) ?? offClock(() => sources.loading(() => make(key)));
  records.set(key, record);
  return record;
}

/** @param {ModuleRecord} record */
function link(record) {
  try {
    offClock(() => sources.loading(() => modules.link(record)));
  } catch (error) {
    sources.noteLinkProblem(error);
    throw error;
  }
  return record;
}

/** @param {string} specifier @param {string} importer */
exports.resolve = function (specifier, importer) {
  try {
    const key = keyOf(specifier, importer);
    if (!records.has(key)) levels.set(key, (levels.get(pathOf(importer)) ?? 0) + 1);
    return recordOf(key);
  } catch (error) {
    sources.noteImportProblem(error, importer, specifier);
    throw error;
  }
};

/** @param {object} meta @param {string} name */
exports.fillMeta = function (meta, name) {
  if (facades.has(name)) {
    Object.assign(meta, facades.get(name));
    return;
  }
  const path = pathOf(name);
  /** @param {string} specifier */
  const resolve = (specifier) => {
    const key = keyOf(specifier, name);
    return key.startsWith('/') ? toFileUrl(key) : key;
  };
  const main = path === files.main().path;
  Object.assign(meta, {
    dirname: folderOf(path),
    filename: path,
    main,
    resolve,
    url: toFileUrl(path),
  });
};

/**
 * Links the module for `key`, and counts the levels of imports that had to be loaded below it.
 * @param {string} key
 */
function loadTree(key) {
  levels = new Map([[key, 0]]);
  const record = link(recordOf(key));
  return { record, depth: Math.max(...levels.values()) };
}

/** @param {string} specifier @param {string | undefined} importer */
exports.importLater = function (specifier, importer) {
  return new Promise((resolve, reject) => {
    /** @param {number} rounds @param {() => void} step */
    function after(rounds, step) {
      // It has no name, or the task would be called by it.
      tasks.queueModuleJob(
        'import',
        () => {
          try {
            step();
          } catch (error) {
            reject(error);
          }
        },
        rounds,
      );
    }
    /** @param {ModuleRecord} record */
    function run(record) {
      const evaluation = modules.evaluate(record);
      const succeed = () => resolve(modules.namespace(record));
      if (promiseDetails(evaluation)?.state === 'fulfilled') after(ROUNDS_TO_FINISH, succeed);
      else
        evaluation.then(
          () => after(ROUNDS_TO_FINISH - 1, succeed),
          (error) => after(ROUNDS_TO_FINISH - 1, () => reject(error)),
        );
    }
    /** @type {string} */
    let key;
    try {
      key = keyOf(specifier, importer);
    } catch (error) {
      after(ROUNDS_TO_FAIL, () => reject(error));
      return;
    }
    after(records.has(key) ? ROUNDS_TO_FIND_LOADED : ROUNDS_TO_LOAD, () => {
      const { record, depth } = loadTree(key);
      if (depth === 0) run(record);
      else after(depth * ROUNDS_PER_LEVEL - 1, () => run(record));
    });
  });
};

/** @param {string} path */
exports.requireNow = function (path) {
  const record = link(recordOf(path));
  const evaluation = modules.evaluate(record);
  const outcome = promiseDetails(evaluation);
  if (outcome?.state === 'fulfilled') {
    const namespace = modules.namespace(record);
    return WHOLE_EXPORTS in namespace ? namespace[WHOLE_EXPORTS] : namespace;
  }
  evaluation.catch(() => {});
  if (outcome?.state === 'rejected') throw outcome.value;
  const message = `require() cannot be used on ${path}, which has a top-level await. Use import() instead.`;
  return sources.loading(() => {
    throw require('../errors').codedError(Error, 'ERR_REQUIRE_ASYNC_MODULE', message);
  });
};

/**
 * Runs a page's module, and gives the promise of its evaluation.
 * @param {ModuleRecord | string} module compiled from the page itself, or a file's path
 */
exports.runInPage = function (module) {
  return modules.evaluate(link(typeof module === 'string' ? recordOf(module) : module));
};

/** @param {import('../../core/source').Source} source @param {ModuleRecord} record */
exports.prepareMain = function (source, record) {
  const settle = () => (host.unsettledModule = '');
  /** @param {unknown} error */
  const fail = (error) => {
    settle();
    tasks.queueModuleJob(
      'import',
      () => {
        host.throwsForPromise = true;
        throw error;
      },
      ROUNDS_TO_FAIL,
    );
  };
  records.set(source.path, record);
  link(record);
  return () => {
    // Node's loader is itself asynchronous, so the body runs as part of a microtask.
    if (!browser) tasks.microtasksFirst();
    host.unsettledModule = source.name;
    const evaluation = modules.evaluate(record);
    if (promiseDetails(evaluation)?.state === 'fulfilled') settle();
    else evaluation.then(settle, fail);
  };
};
