// What V8's promise hook leaves out: an identity for each promise, and the functions passed to
// then(). ../promises.c does the rest.
'use strict';

const { addon } = require('./addon.js');
const { calls } = require('./calls.js');
const { apply, watch, wrap } = require('./wrap.js');

const { getPrototypeOf } = Object;
const mainPrototype = Promise.prototype;
/** @type {WeakSet<object>} the prototypes of other promises that have been looked at */
const noticed = new WeakSet();
let lastSerial = 0;

/** A constructor that returns its argument lets a subclass add private fields to any object. */
class Borrowed {
  /** @param {object} object */
  constructor(object) {
    return object;
  }
}

/** Private fields are invisible to the program, even to console.log(). */
class Stamp extends Borrowed {
  #serial = ++lastSerial;
  /** @type {number | undefined} */
  #settler;

  /**
   * @param {object} promise
   * @param {number} [resolver] the task that is resolving it
   */
  static identify(promise, resolver) {
    const stamp = #serial in promise ? promise : new Stamp(noticeContext(promise));
    if (resolver !== undefined) stamp.#settler = resolver;
    return stamp.#serial;
  }

  /** @param {object} promise */
  static settlerOf(promise) {
    return #settler in promise ? promise.#settler : undefined;
  }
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
  if (prototype === mainPrototype || !prototype || noticed.has(prototype)) return promise;
  noticed.add(prototype);
  // A subclass has a longer chain of prototypes, and inherits a then() that is watched already.
  const base = getPrototypeOf(prototype);
  const constructor = Object.getOwnPropertyDescriptor(prototype, 'constructor')?.value;
  if (base && !getPrototypeOf(base) && constructor?.prototype === prototype) {
    watchPromises(constructor);
  }
  return promise;
}

module.exports = { identify: Stamp.identify, settlerOf: Stamp.settlerOf, watchPromises };
