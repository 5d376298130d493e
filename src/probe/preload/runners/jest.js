// jest. Its runner, jest-circus, keeps its state on the test file's global, and is followed through
// what it writes there. A handler of its events would be awaited, which adds promise jobs.
'use strict';

const { isContext, runInContext } = require('node:vm');
const { addon } = require('../addon.js');
const tests = require('./tests.js');
const { enterFile } = require('./whole-file.js');

const MATCHERS = Symbol.for('$$jest-matchers-object');

/** @type {WeakSet<object>} */
const watched = new WeakSet();

/** @type {(entry: any) => string[]} */
const namesOf = (entry) => (entry.parent ? [...namesOf(entry.parent), entry.name] : []);

/** @type {(entry: any, choosePart: () => number) => void} */
function runInPart(entry, choosePart) {
  if (typeof entry.fn === 'function') {
    entry.fn = new Proxy(entry.fn, { apply: tests.inPart(choosePart) });
  }
}

/** @param {any} state */
function watchState(state) {
  /** @type {Map<object, unknown[]>} for each describe block, the places of its children */
  const places = new Map();
  /** @type {object | undefined} the latest test to start: no hook runs for a concurrent one */
  let latest;
  const partOfHook = () => tests.partOf(latest);

  /** @type {(test: any, place: unknown) => void} */
  function watchTest(test, place) {
    const begin = () => tests.begin(test, namesOf(test), place);
    // Before jest 30, a concurrent test's body is called ahead of its start.
    runInPart(test, begin);
    tests.watchField(test, 'startedAt', () => {
      latest = test;
      begin();
    });
    tests.watchField(test, 'status', (status) => {
      if (status !== 'done') tests.end(test, 'skipped');
      else tests.end(test, test.errors.length ? 'failed' : 'passed', [test.errors[0]].flat()[0]);
    });
  }

  /** @param {any} block */
  function watchBlock(block) {
    for (const hook of block.hooks) if (hook.type.endsWith('Each')) runInPart(hook, partOfHook);
    for (const [index, child] of block.children.entries()) {
      if (child.type === 'test') watchTest(child, places.get(block)?.[index]);
      else watchBlock(child);
    }
  }

  // This is read as each test is declared, just before the test joins its block.
  function notePlace() {
    const block = state.currentDescribeBlock;
    const list = places.get(block) ?? [];
    list[block.children.length] = addon.here();
    places.set(block, list);
  }

  tests.watchField(state, 'hasStarted', () => watchBlock(state.rootDescribeBlock), notePlace);
}

/**
 * Whether a symbol lands on a context's own global or on the object behind it depends on the
 * releases of jest and Node.
 * @param {any} global
 */
function stateOn(global) {
  const symbols = Object.getOwnPropertySymbols(global);
  const key = symbols.find((symbol) => symbol.description === 'JEST_STATE_SYMBOL');
  return key && global[key];
}

/**
 * @param {any} global that of a context in which a file of the user's is about to run
 * @returns {boolean} whether it is jest's
 */
function noticeJest(global) {
  if (watched.has(global)) return true;
  // The files of `setupFiles` run before the runner is there.
  const path = Object.getOwnPropertyDescriptor(global, MATCHERS)?.value?.state?.testPath;
  if (!path || '__vitest_worker__' in global) return false;
  watched.add(global);
  const state = stateOn(global) ?? (isContext(global) && stateOn(runInContext('this', global)));
  const block = state?.currentDescribeBlock;
  if (state?.hasStarted === false && block?.children && block.hooks) {
    watchState(state);
  } else {
    enterFile('jest', path);
  }
  return true;
}

module.exports = { noticeJest };
