// The stacks of explicit resource management. The `using` syntax is beyond a library.
'use strict';

const { checkCallable } = require('./collections');

const dispose = Reflect.get(Symbol, 'dispose');
const asyncDispose = Reflect.get(Symbol, 'asyncDispose');

class SuppressedError extends Error {
  /**
   * @param {unknown} error
   * @param {unknown} suppressed
   * @param {string} [message]
   */
  constructor(error, suppressed, message) {
    super(message);
    Object.defineProperties(this, { error: { value: error }, suppressed: { value: suppressed } });
  }
}
Object.defineProperty(SuppressedError.prototype, 'name', {
  value: 'SuppressedError',
  writable: true,
});

/**
 * Each failure suppresses the ones before it.
 * @param {unknown[]} failures
 */
function throwAny(failures) {
  if (failures.length === 0) return;
  throw failures.reduce(
    (earlier, later) =>
      new SuppressedError(later, earlier, 'An error was suppressed during disposal'),
  );
}

/**
 * Empties a stack for good, and gives its callbacks, last first.
 * @type {(stack: Stack) => Function[]}
 */
let takeAll;

class Stack {
  /** @type {Function[] | null} */
  #callbacks = [];

  static {
    takeAll = (stack) => {
      const callbacks = stack.#callbacks ?? [];
      stack.#callbacks = null;
      return callbacks.reverse();
    };
  }

  #pending() {
    if (!this.#callbacks) throw new ReferenceError('The stack is already disposed');
    return this.#callbacks;
  }

  get disposed() {
    return this.#callbacks === null;
  }

  /** @param {Function} callback */
  defer(callback) {
    checkCallable(callback);
    this.#pending().push(callback);
  }

  /** @param {unknown} value @param {Function} callback */
  adopt(value, callback) {
    checkCallable(callback);
    this.defer(() => callback(value));
    return value;
  }

  /** @param {any} value */
  use(value) {
    if (value === null || value === undefined) return value;
    const method = (asyncDispose in this && value[asyncDispose]) || value[dispose];
    checkCallable(method);
    this.defer(() => method.call(value));
    return value;
  }

  move() {
    const heir = /** @type {Stack} */ (Reflect.construct(this.constructor, []));
    heir.#callbacks = this.#pending();
    this.#callbacks = null;
    return heir;
  }
}

class DisposableStack extends Stack {
  dispose() {
    const failures = [];
    for (const callback of takeAll(this)) {
      try {
        callback();
      } catch (error) {
        failures.push(error);
      }
    }
    throwAny(failures);
  }

  [dispose]() {
    this.dispose();
  }
}

class AsyncDisposableStack extends Stack {
  async disposeAsync() {
    const failures = [];
    for (const callback of takeAll(this)) {
      try {
        await callback();
      } catch (error) {
        failures.push(error);
      }
    }
    throwAny(failures);
  }

  [asyncDispose]() {
    return this.disposeAsync();
  }
}

exports.global = { AsyncDisposableStack, DisposableStack, SuppressedError };
