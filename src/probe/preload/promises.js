// What V8's promise hook leaves out: the functions passed to then(), and which built-in function
// makes a promise. ../addon/promises.c does the rest.
'use strict';

const { addon } = require('./addon.js');
const { calls } = require('./calls.js');
const { apply, watch, wrap } = require('./wrap.js');

const { getPrototypeOf } = Object;
const { defineProperty, deleteProperty, getOwnPropertyDescriptor } = Reflect;
const MainError = Error;
const { captureStackTrace } = Error;
/** @type {(error: Error, sites: NodeJS.CallSite[]) => unknown} */
const listSites = (_, sites) => sites;
const mainPrototype = Promise.prototype;
/** @type {WeakSet<object>} the prototypes of other promises that have been looked at */
const noticed = new WeakSet();

/** The top of the stack, built-in functions included; nothing if the program has frozen Error. */
function callSites() {
  const settings = { stackTraceLimit: 1, prepareStackTrace: listSites };
  const before = Object.keys(settings).map((key) => ({
    key,
    own: getOwnPropertyDescriptor(MainError, key),
  }));
  try {
    for (const [key, value] of Object.entries(settings)) {
      if (!defineProperty(MainError, key, { value, configurable: true, writable: true })) return [];
    }
    /** @type {{stack?: unknown}} */
    const holder = {};
    captureStackTrace(holder, nameMaker);
    return Array.isArray(holder.stack) ? /** @type {NodeJS.CallSite[]} */ (holder.stack) : [];
  } finally {
    for (const { key, own } of before) {
      if (own) defineProperty(MainError, key, own);
      else deleteProperty(MainError, key);
    }
  }
}

/** What is making a promise right now. Only an async function does so with no built-in's help. */
function nameMaker() {
  const { agents } = addon;
  const constructs = Number(agents.constructor);
  const [top] = callSites();
  if (!top) return { by: agents.host };
  if (top.getLineNumber() !== null) return { by: agents.async };
  const name = top.getFunctionName() ?? '';
  if (name === 'Promise') return { by: constructs, api: 'new Promise' };
  if (/^(withResolvers|try)$/.test(name)) return { by: constructs, api: `Promise.${name}` };
  if (/^(resolve|reject)$/.test(name)) return { by: agents.value, api: `Promise.${name}` };
  if (/^(all|allSettled|any|race)$/.test(name)) return { by: agents.value, api: 'Promise.resolve' };
  return { by: /^(next|return|throw)$/.test(name) ? agents.async : agents.host, api: name };
}

/**
 * @param {object} object
 * @param {string} method one that does its work by calling then()
 * @param {string} name
 */
function watchCaller(object, method, name) {
  const api = addon.intern(name);
  wrap(object, method, (original, self, args) => {
    const outer = calls.caller;
    if (name !== method) addon.join(api);
    calls.caller = { api, callback: method === 'finally' ? args[0] : undefined };
    try {
      return apply(original, self, args);
    } finally {
      calls.caller = outer;
    }
  });
}

/** @param {Function} constructor the Promise of one context */
function watchPromises(constructor) {
  const then = addon.intern('then');
  watch(constructor.prototype, 'then', (promise, args, derived) => {
    const { caller } = calls;
    addon.then(promise, derived, args[0], args[1], caller?.callback, caller?.api ?? then);
  });
  for (const method of ['catch', 'finally']) watchCaller(constructor.prototype, method, method);
  for (const method of ['all', 'allSettled', 'any', 'race']) {
    watchCaller(constructor, method, `Promise.${method}`);
  }
}

/**
 * Each vm context, such as the one that jest runs a test in, has a Promise of its own.
 * @param {object} promise
 */
function noticeContext(promise) {
  const prototype = getPrototypeOf(promise);
  if (prototype === mainPrototype || !prototype || noticed.has(prototype)) return;
  noticed.add(prototype);
  // A subclass has a longer chain of prototypes, and inherits a then() that is watched already.
  const base = getPrototypeOf(prototype);
  const constructor = Object.getOwnPropertyDescriptor(prototype, 'constructor')?.value;
  if (base && !getPrototypeOf(base) && constructor?.prototype === prototype) {
    watchPromises(constructor);
  }
}

/** @type {((value: unknown) => string) | undefined} */
let showValue;

/** Only at full detail are values shown. */
function prepareValues() {
  const { isProxy, isNativeError } = require('node:util').types;
  showValue = require('./preview.js').newPreview({ isProxy, isError: isNativeError });
}

/** @param {unknown} value */
const preview = (value) => showValue?.(value);

module.exports = {
  forAddon: { noticeContext, nameMaker, preview },
  prepareValues,
  watchPromises,
};
