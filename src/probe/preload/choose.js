// Notices when a process turns to the user's own code. Under `npm start` that is its main script;
// a test runner gets there much later, and npm itself never does.
'use strict';

const fs = require('node:fs');
const Module = require('node:module');
const { basename, isAbsolute } = require('node:path');
const { whenVmLoads } = require('./contexts.js');
const { displayName, isPackage, toPath } = require('./files.js');
const { apply, wrap } = require('./wrap.js');

const SCRIPT = /\.[cm]?[jt]sx?$/;
/**
 * A tool's first process reads these, and may then leave the real work to another. Vite runs a
 * stamped copy of its settings.
 */
const SETTINGS = /^\.|\.config\.\w+$|\.timestamp-[\w-]+\.mjs$/;
const EVAL_OPTION = /^(-e|-p|-pe|--eval|--print)(=|$)/;
/** With these, node only starts other processes on its script. */
const SUPERVISOR_OPTION = /^--(test|watch|watch-path|run)(=|$)/;

/** @param {RegExp} option */
const hasOption = (option) => process.execArgv.some((argument) => option.test(argument));

/** The command line, shortened to what a person would recognise: "npm start". */
function describeProcess() {
  const [, script = '', ...args] = process.argv;
  if (hasOption(EVAL_OPTION)) return 'node -e';
  if (isPackage(mainPath() ?? script)) return [basename(script), ...args].join(' ');
  const options = process.execArgv.filter((word) => SUPERVISOR_OPTION.test(word));
  return ['node', ...options, displayName(script), ...args].join(' ').trim();
}

/** The file that node was asked to run, with links followed. */
function mainPath() {
  try {
    return require.resolve(process.argv[1]);
  } catch {
    return undefined;
  }
}

/** The name of this process's main script, if it has one and it is the user's. */
function entryFile() {
  if (hasOption(EVAL_OPTION)) return displayName('[eval]');
  const path = hasOption(SUPERVISOR_OPTION) ? undefined : mainPath();
  return path && !isPackage(path) ? displayName(path) : undefined;
}

/**
 * Calls `notice` with each file that is about to be compiled: as CommonJS, as an ES module, or in a
 * vm context, as jest and vitest do it.
 * @param {(name: unknown) => void} notice
 * @returns {(() => void)[]} the functions that end the watch
 */
function watchLoads(notice) {
  /** @type {(pick: (args: any[]) => unknown) => import('./wrap.js').Trap} */
  const noticing = (pick) => (original, self, args) => {
    notice(pick(args));
    return apply(original, self, args);
  };
  whenVmLoads(({ name }) => notice(name));
  const undo = [
    wrap(
      Module.prototype,
      '_compile',
      noticing((args) => args[1]),
    ),
  ];

  const { registerHooks } = /** @type {any} */ (Module);
  if (!registerHooks) {
    // Without synchronous hooks, the sign of an import is the loader's reading of a file by URL.
    return [
      ...undo,
      wrap(
        fs.promises,
        'readFile',
        noticing((args) => args[0]?.href),
      ),
    ];
  }
  const hooks = registerHooks({
    /** @type {(specifier: string, context: any, next: Function) => unknown} */
    resolve(specifier, context, next) {
      const resolved = next(specifier, context);
      if ([...context.conditions].includes('import')) notice(resolved.url);
      return resolved;
    },
  });
  return [...undo, () => hooks.deregister()];
}

/** @param {(file: string, isEntry: boolean) => void} callback called once at most */
function whenUserCodeLoads(callback) {
  let found = false;
  const undo = watchLoads((name) => {
    const path = typeof name === 'string' ? toPath(name) : '';
    if (found || !isAbsolute(path) || !SCRIPT.test(path) || path.startsWith(`${__dirname}/`))
      return;
    if (isPackage(path) || SETTINGS.test(basename(path))) return;
    found = true;
    for (const stop of undo) stop();
    callback(displayName(path), false);
  });
}

module.exports = { describeProcess, entryFile, whenUserCodeLoads };
