// Notices each script that is run through `vm`, as jest and vitest run all of the user's.
'use strict';

const vm = require('node:vm');
const { apply, wrap } = require('./wrap.js');

/**
 * @typedef {object} Load
 * @property {unknown} name the script's
 * @property {any} global the object that holds the globals of its context
 */

/** @type {((load: Load) => void)[]} one that is added during a load still hears of that load */
const listeners = [];

/** @type {(options: any, context?: object) => void} */
function notice(options, context) {
  const name = typeof options === 'string' ? options : (options?.filename ?? options?.identifier);
  for (const listener of listeners) listener({ name, global: context ?? globalThis });
}

/** @type {(object: object, key: string, listener: (args: any[], self: any) => void) => void} */
function before(object, key, listener) {
  wrap(object, key, (original, self, args) => {
    listener(args, self);
    return apply(original, self, args);
  });
}

/** @type {(key: string, listener: (args: any[], made: object) => void) => void} */
function afterConstructing(key, listener) {
  const original = Reflect.get(vm, key);
  if (!original) return;
  /** @type {ProxyHandler<any>['construct']} */
  const construct = (target, args, newTarget) => {
    const made = Reflect.construct(target, args, newTarget);
    listener(args, made);
    return made;
  };
  Reflect.set(vm, key, new Proxy(original, { construct }));
}

function watchVm() {
  /** @type {WeakMap<object, unknown>} the options of each script */
  const scripts = new WeakMap();
  /** @type {(script: object, context?: object) => void} */
  const noticeScript = (script, context) => {
    if (scripts.has(script)) notice(scripts.get(script), context);
  };
  before(vm.Script.prototype, 'runInContext', ([context], self) => noticeScript(self, context));
  before(vm.Script.prototype, 'runInThisContext', (_args, self) => noticeScript(self));
  afterConstructing('Script', ([, options], script) => scripts.set(script, options));
  afterConstructing('SourceTextModule', ([, options]) => notice(options, options?.context));
  before(vm, 'compileFunction', ([, , options]) => notice(options, options?.parsingContext));
  before(vm, 'runInThisContext', ([, options]) => notice(options));
  for (const key of ['runInContext', 'runInNewContext']) {
    before(vm, key, ([, context, options]) => notice(options, context ?? {}));
  }
}

/** @param {(load: Load) => void} listener called just before each script runs */
function whenVmLoads(listener) {
  if (listeners.push(listener) === 1) watchVm();
}

module.exports = { whenVmLoads };
