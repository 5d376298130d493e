// vitest. A worker's state names the task that is starting, and the task is given its result.
'use strict';

const { addon } = require('../addon.js');
const { offerMap } = require('../maps.js');
const { watch } = require('../wrap.js');
const { lookForFakes } = require('./fakes.js');
const tests = require('./tests.js');
const { enterFile } = require('./whole-file.js');

/** @type {WeakMap<object, unknown>} */
const places = new WeakMap();
/** @type {WeakSet<object>} states, tests, and the runner's prototype */
const watched = new WeakSet();

/** @param {object} object */
const isNew = (object) => !watched.has(object) && watched.add(object);

/** @type {(task: any) => string[]} */
const namesOf = (task) => (task && task !== task.file ? [...namesOf(task.suite), task.name] : []);

/** @param {any} test */
const begin = (test) => tests.begin(test, namesOf(test), places.get(test));

/** @param {any} test */
function end(test) {
  const { state, errors } = test.result ?? {};
  if (state === 'pass') tests.end(test, 'passed');
  else tests.end(test, state === 'fail' ? 'failed' : 'skipped', errors?.[0]);
}

/**
 * One async function runs a test, with its hooks, fixtures and retries. It sets the result once its
 * caller awaits it, so from there to the last field of the result it alone is in the part.
 * @param {any} test
 */
function watchTest(test) {
  function leave() {
    lookForFakes();
    end(test);
    addon.enterPart(0);
  }
  tests.watchField(test, 'result', (result) => {
    if (result?.state === 'run') {
      addon.enterPart(begin(test));
      tests.watchField(result, 'duration', leave);
    } else if (addon.currentPart() === tests.partOf(test)) {
      leave();
    }
  });
}

/**
 * The tests that never ran are known only from the tree.
 * @param {any} task
 */
function endAll(task) {
  if (task.tasks) return task.tasks.forEach(endAll);
  if (!tests.partOf(task)) begin(task);
  end(task);
}

let isSpare = false;

/**
 * vitest kills a worker that has done its files, rather than let it exit.
 * @param {boolean} value
 */
function setSpare(value) {
  if (value !== isSpare) addon.setSpare(value);
  isSpare = value;
}

/** @param {any} state */
function watchState(state) {
  setSpare(false);
  const files = new Set([state.current?.file]);
  tests.watchField(state, 'current', (task) => {
    if (task) {
      files.add(task.file);
      if (task.type === 'test' && isNew(task)) watchTest(task);
    } else {
      for (const file of files) if (file) endAll(file);
      files.clear();
    }
    setSpare(!task);
  });
}

/**
 * @param {any} global that of a context in which a file of the user's is about to run
 * @param {string} [path] of that file
 * @returns {boolean} whether it is vitest's
 */
function noticeVitest(global, path) {
  const state = Object.getOwnPropertyDescriptor(global, '__vitest_worker__')?.value;
  if (!state?.filepath) return false;
  // From vitest 5 on, a module's source map is kept beside its code.
  const map = path && state.evaluatedModules?.getModuleById?.(path)?.meta?.sourceMap;
  if (path && typeof map === 'string') offerMap(path, map);
  if (!watched.has(state) && !Array.isArray(state.current?.tasks)) {
    enterFile('vitest', state.filepath);
    return true;
  }
  if (isNew(state)) watchState(state);
  const runner = global.__vitest_index__?.TestRunner?.prototype;
  if (runner && isNew(runner)) {
    watch(runner, 'extendTaskContext', (_self, [{ task }]) => places.set(task, addon.here()));
  }
  return true;
}

module.exports = { noticeVitest };
