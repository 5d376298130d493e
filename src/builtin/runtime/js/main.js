// Sets up the globals, and answers runtime.c at each turning point of a run.
'use strict';

const host = require('./core/host');
const {
  api,
  binding,
  browser,
  lazy,
  modules,
  stamp,
  drawsRandom,
  promiseDetails,
  random,
} = require('./core/native');

/** @import { Hosts, Site, Tasks } from './core/bindings' */

const tasks = /** @type {Tasks} */ (binding('tasks'));
/** V8's default for the frames that a printed error shows. */
const STACK_TRACE_LIMIT = 10;

/** How errors and the end of the script are treated. */
const model = () => (browser ? require('./browser/page') : require('./node/lifecycle'));

/** The engine has an error of its own for a stack overflow, where scripts expect a RangeError. */
function presentOverflowAsRangeError() {
  const { prototype } = Reflect.get(globalThis, 'InternalError');
  Object.setPrototypeOf(prototype, RangeError.prototype);
  for (const key of ['name', 'constructor']) delete prototype[key];
  Reflect.deleteProperty(globalThis, 'InternalError');
}

/** With no other thread to end it, a wait is a sleep, and it must pass on our clock. */
function putAtomicsWaitOnClock() {
  const { wait } = Atomics;
  /**
   * @param {Int32Array} array
   * @param {number} index
   * @param {number} value
   * @param {number} [timeout]
   */
  const sleep = (array, index, value, timeout = Infinity) => {
    const outcome = wait(array, index, value, Number.isFinite(+timeout) ? 0 : timeout);
    if (outcome === 'timed-out') for (const end = stamp() + +timeout; stamp() < end;);
    return outcome;
  };
  Object.assign(Atomics, { wait: api('Atomics.wait', sleep) });
}

function installGlobals() {
  putAtomicsWaitOnClock();
  presentOverflowAsRangeError();
  Object.assign(Error, { stackTraceLimit: STACK_TRACE_LIMIT });
  if (drawsRandom) Math.random = random;
  lazy(globalThis, 'queueMicrotask', () => require('./shared/ticks').queueMicrotask, true);
  lazy(globalThis, 'performance', () => require('./shared/performance').performance, true);
  for (const name of ['compile', 'compileStreaming', 'instantiate', 'instantiateStreaming']) {
    const missing = () => require('./core/unsupported').missingFunction(`WebAssembly.${name}`);
    lazy(Reflect.get(globalThis, 'WebAssembly') ?? {}, name, missing, true);
  }
  lazy(globalThis, 'URL', () => require(browser ? './browser/url' : './shared/url').URL);
  require('./shared/globals');
  if (browser) require('./browser/index');
  else require('./node/index');
}

/** Compiles the main script, and gives the function that is task 0. */
exports.prepare = function () {
  installGlobals();
  host.requireModule = (path) => require('./shared/modules/esm').requireNow(path);
  modules.setHooks({
    resolve: (specifier, importer) => require('./shared/modules/esm').resolve(specifier, importer),
    fillMeta: (meta, module) => require('./shared/modules/esm').fillMeta(meta, module),
    import: (specifier, importer) =>
      require('./shared/modules/esm').importLater(specifier, importer),
  });
  /** @type {() => void} */
  let script;
  try {
    script = require('./core/files').main().isPage
      ? require('./browser/parsing').prepare()
      : require('./shared/modules/entry').prepare();
  } catch (error) {
    require('./shared/uncaught').report(error, 'syntax', false);
    return tasks.exit(1);
  }
  return browser ? require('./browser/page').asScriptElement(script) : script;
};

/** @param {unknown} error @param {Site | undefined} site @param {boolean} [fromPromise] */
exports.uncaught = (error, site, fromPromise = false) => model().uncaught(error, site, fromPromise);

/**
 * The rejections that were reported as unhandled, numbered.
 * @type {WeakMap<Promise<unknown>, number>}
 */
const reported = new WeakMap();
let reportedCount = 0;

/**
 * @param {Promise<unknown>[]} handled those that were given their first handler
 * @param {{promise: Promise<unknown>, site: Site | undefined}[]} unhandled
 * @returns {boolean} whether there was anything to report
 */
exports.rejections = function (handled, unhandled) {
  const late = handled.filter((promise) => reported.has(promise));
  for (const promise of late) model().rejectionHandled(promise, reported.get(promise) ?? 0);
  for (const { promise, site } of unhandled) {
    // An earlier listener may have handled it by now. It is still reported, but as nothing new.
    const details = promiseDetails(promise);
    if (!details?.handled) reported.set(promise, ++reportedCount);
    const place = tasks.errorSite(details?.value) ?? site;
    if (model().unhandledRejection(promise, details?.value, place) === false) break;
  }
  return late.length + unhandled.length > 0;
};

exports.paint = () => require('./browser/paint').paint();
exports.input = () => require('./browser/person').takeTimedInput();

exports.beforeExit = () => require('./node/lifecycle').beforeExit();

/** The loop is over. */
exports.end = function () {
  const caught = host.lastLack
    ? [host.lastLack]
    : /** @type {Hosts} */ (binding('hosts')).unboundErrors();
  if (caught?.length) require('./shared/uncaught').tellOfCaught(caught);
  model().end();
};
