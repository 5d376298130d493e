// node:test. Each test, suite and hook is an async resource, which leads to their private class.
'use strict';

const { addon } = require('../addon.js');
const { toPath } = require('../files.js');
const { apply, oncePerPrototype, watch, wrap } = require('../wrap.js');
const { lookForFakes, watchFakes } = require('./fakes.js');
const tests = require('./tests.js');
const { enterFile } = require('./whole-file.js');

const METHODS = ['run', 'getRunArgs', 'addReadySubtest', 'finalize'];

/** @type {WeakMap<object, unknown>} */
const places = new WeakMap();
/** @type {WeakMap<object, object>} by the `t` that a test shares with its hooks */
const owners = new WeakMap();
/** @type {object | undefined} */
let testPrototype;
let isHooked = false;

/**
 * Subclasses are suites, hooks, and the files of the process that starts the others.
 * @param {any} test
 */
const isCounted = (test) =>
  Object.getPrototypeOf(test) === testPrototype && test.parent && !test.filtered;

/** @param {any} test */
function begin(test) {
  const names = [];
  let outer = 0;
  for (let at = test; at.parent; at = at.parent) {
    names.unshift(at.name);
    outer ||= tests.partOf(at.parent);
  }
  tests.begin(test, names, places.get(test), outer);
}

/** @param {any} test */
function end(test) {
  if (!isCounted(test)) return;
  if (!tests.partOf(test)) begin(test);
  const verdict = test.passed ? 'passed' : 'failed';
  tests.end(test, test.skipped || test.isTodo ? 'skipped' : verdict, test.error);
}

/** @param {object} prototype */
function hook(prototype) {
  wrap(
    prototype,
    'run',
    tests.inPart((test) => {
      if (isCounted(test)) begin(test);
      return 0;
    }),
  );
  watch(prototype, 'getRunArgs', (test, _args, { ctx }) => owners.set(ctx, test));
  wrap(
    prototype,
    'runInAsyncScope',
    tests.inPart((_self, [, context]) => tests.partOf(owners.get(context))),
  );
  // This comes after the verdict, and before the next test starts.
  watch(prototype, 'addReadySubtest', (_parent, [test]) => end(test));
  // Until it is reported, a test can still fail.
  wrap(prototype, 'finalize', (original, test, args) => {
    end(test);
    return apply(original, test, args);
  });

  watchFakes(globalThis);
}

/**
 * Its own fake timers may be reset before the test returns. They are watched from when the program
 * first asks for them, since on Node 20 that prints a warning.
 */
function watchMockTimers() {
  const tracker = Object.getPrototypeOf(require('node:test').mock);
  const descriptor = Object.getOwnPropertyDescriptor(tracker, 'timers');
  if (!descriptor?.get) return;
  watch(descriptor, 'get', (_self, _args, timers) =>
    oncePerPrototype(timers, 'enable', (prototype) =>
      watch(prototype, 'enable', () => lookForFakes()),
    ),
  );
  Object.defineProperty(tracker, 'timers', descriptor);
}

/** @param {object} resource of the type 'Test', and not yet constructed */
function noticeNodeTest(resource) {
  if (!testPrototype) {
    let prototype = resource;
    while (prototype && !Object.hasOwn(prototype, 'createSubtest')) {
      prototype = Object.getPrototypeOf(prototype);
    }
    // Another library may call its resources the same.
    if (!prototype) return;
    testPrototype = prototype;
    isHooked = METHODS.every((name) => typeof Reflect.get(prototype, name) === 'function');
    if (isHooked) hook(prototype);
    watchMockTimers();
  }
  if (isHooked) places.set(resource, addon.here());
  else enterFile('node:test', toPath(process.argv[1] ?? ''));
}

module.exports = { noticeNodeTest };
