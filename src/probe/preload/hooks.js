// Enables the probe's async hook without the two costs that Node adds for any hook, and that would
// be for nothing: the addon follows promises, ticks and immediates to their ends by itself.
'use strict';

const { createHook } = require('node:async_hooks');
const { promiseHooks } = require('node:v8');
const { apply, binding, wrap } = require('./wrap.js');

/** From this release on, Node keeps the native half of async_hooks to itself. */
const FIRST_WITHOUT_BINDING = 23;

/**
 * Enabling a hook has Node track promises too, which is slow and adds properties that
 * console.log() shows. It does so through promiseHooks.createHook(), so it finds an idle one there.
 * @param {import('node:async_hooks').AsyncHook} hook
 * @returns {Function} what Node would have called for each new promise
 */
function enableAlone(hook) {
  let init;
  const restore = wrap(promiseHooks, 'createHook', (_original, _self, args) => {
    init = args[0].init;
    return () => {};
  });
  hook.enable();
  restore();
  return /** @type {any} */ (init);
}

/**
 * For a destroy hook, Node calls from C++ into JavaScript once more for every tick and immediate,
 * and keeps a weak handle on every promise that it tracks, as it does for AsyncLocalStorage. Both are
 * left out for as long as the program has no destroy hook of its own.
 * @param {Function} initUnwatched Node's hook for a new promise, when there is no destroy hook
 * @param {(id: number) => boolean} endsByItself
 */
function spareDestroys(initUnwatched, endsByItself) {
  const native = binding('async_wrap');
  const { async_hook_fields: counts, constants, queueDestroyAsyncId } = native;
  const { kDestroy } = constants;
  native.queueDestroyAsyncId = (/** @type {number} */ id) => {
    if (counts[kDestroy] > 1 || !endsByItself(id)) queueDestroyAsyncId(id);
  };
  // Node calls this anew whenever a hook is enabled. The program's own calls have other hooks.
  const initWatched = `${initUnwatched.name}WithDestroyTracking`;
  wrap(promiseHooks, 'createHook', (original, self, args) => {
    const isForUs = counts[kDestroy] === 1 && args[0]?.init?.name === initWatched;
    return apply(original, self, isForUs ? [{ ...args[0], init: initUnwatched }] : args);
  });
}

/**
 * @param {import('node:async_hooks').HookCallbacks} callbacks
 * @param {(id: number) => boolean} endsByItself
 */
function enableHook(callbacks, endsByItself) {
  // A runner that is loaded already may depend on the tracking of promises, and must not lose it.
  const isTracked = Object.getOwnPropertySymbols(Promise.resolve()).length > 0;
  const trial = createHook({ init() {} });
  const initUnwatched = enableAlone(trial);
  if (parseInt(process.versions.node, 10) < FIRST_WITHOUT_BINDING) {
    spareDestroys(initUnwatched, endsByItself);
  }
  const hook = createHook(callbacks);
  if (isTracked) hook.enable();
  else enableAlone(hook);
  trial.disable();
}

module.exports = { enableHook };
