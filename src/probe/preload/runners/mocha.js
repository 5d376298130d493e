// mocha. Its Runner and its tests are event emitters, and are spotted as they are constructed.
'use strict';

const EventEmitter = require('node:events');
const { addon } = require('../addon.js');
const { settings } = require('../environment.js');
const { apply, oncePerPrototype, watch, wrap } = require('../wrap.js');
const { watchFakes } = require('./fakes.js');
const tests = require('./tests.js');
const { endFile, enterFile } = require('./whole-file.js');

/** @type {WeakMap<object, unknown>} */
const places = new WeakMap();
/** @type {WeakMap<object, number>} the part of a test or a hook that is about to run */
const parts = new WeakMap();
/** @type {WeakSet<object>} the prototypes of emitters that are not mocha's */
const strangers = new WeakSet();
const { getPrototypeOf } = Object;

/**
 * A retry runs a copy.
 * @param {any} test
 */
const originalOf = (test) => test.retriedTest?.() ?? test;

/** @param {any} runnable */
function begin(runnable) {
  const test = originalOf(runnable);
  return tests.begin(test, test.titlePath(), places.get(test) ?? test.fn);
}

/** The runner goes on inside a test's call of done(), and so has to be taken out of its part. */
const outside = { apply: tests.inPart(() => 0) };

const runInOwnPart = tests.inPart((runnable, args) => {
  if (typeof args[0] === 'function') args[0] = new Proxy(args[0], outside);
  return parts.get(runnable) ?? 0;
});

/** @type {(runnable: object, part: number) => void} */
function assign(runnable, part) {
  parts.set(runnable, part);
  oncePerPrototype(runnable, 'run', (prototype) => wrap(prototype, 'run', runInOwnPart));
}

/** @param {any} runner */
function watchRunner(runner) {
  /**
   * The test that is under way. Mocha gives its result before its afterEach hooks run.
   * @type {{test: any, verdict?: import('./tests.js').Verdict, error?: unknown} | undefined}
   */
  let open;

  /** @type {(runnable: any, verdict: import('./tests.js').Verdict, error?: unknown) => void} */
  function decide(runnable, verdict, error) {
    const test = originalOf(runnable);
    // A hook that fails is counted, in place of the test that it keeps from running, if any.
    if (open && (open.test === test || (test.type === 'hook' && !open.verdict))) {
      Object.assign(open, { verdict, error });
    } else if (test.type === 'test') {
      if (!tests.partOf(test)) begin(test);
      tests.end(test, verdict, error);
    } else {
      const failure = {};
      tests.begin(failure, test.titlePath(), places.get(test) ?? test.fn);
      tests.end(failure, verdict, error);
    }
  }

  function close() {
    if (open?.verdict) tests.end(open.test, open.verdict, open.error);
    open = undefined;
  }

  /** @type {Map<string, (runnable: any, error: unknown) => void>} */
  const listeners = new Map(
    Object.entries({
      test(test) {
        if (open?.test === originalOf(test)) return;
        close();
        open = { test: originalOf(test) };
        assign(test, begin(test));
      },
      hook: (hook) => assign(hook, tests.partOf(open?.test)),
      pass: (test) => decide(test, 'passed'),
      pending: (test) => decide(test, 'skipped'),
      fail: (runnable, error) => decide(runnable, 'failed', error),
      end: close,
    }),
  );
  // A listener would show in the runner's count of them, and a reporter may remove it.
  wrap(runner, 'emit', (original, self, args) => {
    listeners.get(args[0])?.(args[1], args[2]);
    return apply(original, self, args);
  });
  wrap(runner, 'hookUp', (original, self, [name, next]) =>
    apply(original, self, [name, (/** @type {unknown[]} */ ...args) => (close(), next(...args))]),
  );
  watchFakes(globalThis);
  if (settings.SCHEDULE) require('./one-file.js').narrowMocha(runner);
}

/** @param {any} runner */
function watchFiles(runner) {
  watch(runner, 'emit', (_self, [event, subject]) => {
    if (subject?.file && (event === 'suite' || event === 'test')) enterFile('mocha', subject.file);
    else if (event === 'end') endFile();
  });
}

/** @param {any} emitter one that is being constructed */
function notice(emitter) {
  if ('titlePath' in emitter) {
    places.set(emitter, addon.here());
  } else if (!('runSuite' in emitter && 'grepTotal' in emitter)) {
    strangers.add(getPrototypeOf(emitter) ?? emitter);
  } else if (!emitter.isParallelMode?.()) {
    // The runner of --parallel only repeats what its workers report.
    (typeof emitter.hookUp === 'function' ? watchRunner : watchFiles)(emitter);
  }
}

function watchMocha() {
  const init = Reflect.get(EventEmitter, 'init');
  // Every stream and socket comes through here, so it is no proxy.
  Reflect.set(
    EventEmitter,
    'init',
    /** @this {any} */
    function (/** @type {unknown} */ options) {
      if (!strangers.has(getPrototypeOf(this))) notice(this);
      return init.call(this, options);
    },
  );
}

module.exports = { watchMocha };
