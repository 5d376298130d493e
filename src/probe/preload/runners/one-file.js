// A schedule that ends in "@FILE" runs only that file of a test suite. The command stays the user's
// own, so each runner is narrowed from inside. `explore` checks the result, and gives this up if it
// changes anything.
'use strict';

const { ChildProcess } = require('node:child_process');
const { realpathSync } = require('node:fs');
const { resolve } = require('node:path');
const { settings } = require('../environment.js');
const { apply, wrap } = require('../wrap.js');

const named = /@(.+)/s.exec(settings.SCHEDULE)?.[1];
const chosen = named && resolve(settings.HOME, named);

/** @param {string} path */
function real(path) {
  try {
    return realpathSync(path);
  } catch {
    return path;
  }
}

/**
 * Its first process starts one for each file, which is the last word. A program that prints nothing
 * passes for a file with no tests.
 */
function narrowNodeTest() {
  wrap(ChildProcess.prototype, 'spawn', (original, child, [options]) => {
    const isOther = real(options.args.at(-1)) !== chosen;
    return apply(original, child, [isOther ? { ...options, file: 'true' } : options]);
  });
}

function narrowCommand() {
  if (!chosen) return;
  const program = real(process.argv[1] ?? '');
  if (process.execArgv.includes('--test')) {
    narrowNodeTest();
  } else if (/\/node_modules\/jest(-cli)?\/bin\/jest\.js$/.test(program)) {
    process.argv.splice(2, 0, chosen.replace(/[^\w/]/g, '\\$&'));
  } else if (program.endsWith('/node_modules/vitest/vitest.mjs')) {
    process.argv.push(chosen);
  }
}

/**
 * Mocha adds any file that it is given to those of its settings, so its tree is pruned instead.
 * @param {any} runner
 */
function narrowMocha(runner) {
  if (!chosen) return;
  const isChosen = (/** @type {{file?: string}} */ { file }) => !file || real(file) === chosen;
  wrap(runner, 'run', (original, self, args) => {
    const { suite } = runner;
    Object.assign(suite, {
      suites: suite.suites.filter(isChosen),
      tests: suite.tests.filter(isChosen),
    });
    return apply(original, self, args);
  });
}

module.exports = { narrowCommand, narrowMocha };
