// The `assert` module.
'use strict';

const { lazy } = require('../core/native');
const { defineMissing } = require('../core/unsupported');
const { checkType, codedError, invalidArgType } = require('../shared/errors');
const { isDeepEqual, isLooselyEqual } = require('./assert/equal');

/** @typedef {string | Error | undefined} Message */
/**
 * What a function threw or a promise rejected with; undefined if it did not.
 * @typedef {{ error: any } | undefined} Failure
 */

/** @param {unknown} value */
function inspect(value) {
  return require('./util').inspect(value);
}

/**
 * @param {{ actual?: unknown, expected?: unknown, operator: string }} facts
 * @param {Message} message the script's own
 * @param {string} [wording] ours, where AssertionError has none for the operator
 * @returns {never}
 */
function raise(facts, message, wording) {
  if (message instanceof Error) throw message;
  const error = new (require('./assert/error').AssertionError)({
    ...facts,
    message: message ?? wording,
  });
  throw Object.assign(error, { generatedMessage: !message });
}

/** @param {string} operator @param {(actual: any, expected: any) => boolean} holds */
function comparing(operator, holds) {
  return (/** @type {any[]} */ ...args) => {
    if (args.length < 2) {
      throw codedError(
        TypeError,
        'ERR_MISSING_ARGS',
        'The "actual" and "expected" arguments must be specified',
      );
    }
    const [actual, expected, message] = args;
    if (!holds(actual, expected)) raise({ actual, expected, operator }, message);
  };
}

/** @param {string} operator @param {boolean} wanted */
function matching(operator, wanted) {
  return (
    /** @type {string} */ actual,
    /** @type {RegExp} */ expected,
    /** @type {Message} */ message,
  ) => {
    if (!(expected instanceof RegExp))
      throw invalidArgType('regexp', 'an instance of RegExp', expected);
    if (typeof actual === 'string' && expected.test(actual) === wanted) return;
    const wording =
      typeof actual === 'string'
        ? mismatchWording(actual, expected, wanted)
        : `The "string" argument must be of type string. Received type ${typeof actual} (${inspect(actual)})`;
    raise({ actual, expected, operator }, message, wording);
  };
}

/**
 * @param {string} text
 * @param {RegExp} pattern
 * @param {boolean} wanted
 */
function mismatchWording(text, pattern, wanted) {
  const verb = wanted ? 'did not match' : 'was expected to not match';
  return `The input ${verb} the regular expression ${pattern}. Input:\n\n${inspect(text)}\n`;
}

/**
 * How the properties of `error` fall short of those in `expected`, if they do.
 * @param {any} error
 * @param {any} expected
 */
function compareProperties(error, expected) {
  const keys = [
    ...Object.keys(expected),
    ...(expected instanceof Error ? ['name', 'message'] : []),
  ];
  const agrees = (/** @type {string} */ key) =>
    expected[key] instanceof RegExp && typeof error[key] === 'string'
      ? expected[key].test(error[key])
      : key in error && isDeepEqual(error[key], expected[key]);
  let pair = { actual: error, expected };
  if (Object(error) === error) {
    if (keys.every(agrees)) return undefined;
    class Comparison {}
    /** @type {any} */
    const [had, wanted] = [new Comparison(), new Comparison()];
    for (const key of keys) {
      if (key in error) had[key] = error[key];
      wanted[key] = agrees(key) ? error[key] : expected[key];
    }
    pair = { actual: had, expected: wanted };
  }
  return new (require('./assert/error').AssertionError)({ ...pair, operator: 'deepStrictEqual' })
    .message;
}

/**
 * Why `error` is not what was expected; undefined if it is.
 * @param {any} error
 * @param {any} expected
 */
function findMismatch(error, expected) {
  if (expected instanceof RegExp) {
    return expected.test(String(error))
      ? undefined
      : mismatchWording(String(error), expected, true);
  }
  if (typeof expected !== 'function') return compareProperties(error, expected);
  if (expected.prototype !== undefined && error instanceof expected) return undefined;
  if (expected === Error || expected.prototype instanceof Error) {
    const start = `The error is expected to be an instance of "${expected.name}". Received`;
    if (!(error instanceof Error)) return `${start} "${inspect(error)}"`;
    return `${start} "${error.constructor.name}"${error.message && `\n\nError message:\n\n${error.message}`}`;
  }
  const verdict = expected.call({}, error);
  if (verdict === true) return undefined;
  const subject = `The ${expected.name && `"${expected.name}" `}validation function`;
  const caught = error instanceof Error ? `\n\nCaught error:\n\n${error}` : '';
  return `${subject} is expected to return "true". Received ${inspect(verdict)}${caught}`;
}

/**
 * @param {string} operator
 * @param {Failure} failure
 * @param {any[]} args what is expected and a message, each optional
 */
function expectFailure(operator, failure, args) {
  const [expected, message] = typeof args[0] === 'string' ? [undefined, args[0]] : args;
  if (!failure) {
    const noun = operator === 'throws' ? 'exception' : 'rejection';
    const name = expected?.name ? ` (${expected.name})` : '';
    raise(
      { expected, operator },
      `Missing expected ${noun}${name}${message ? `: ${message}` : '.'}`,
    );
  }
  const wording = expected && findMismatch(failure.error, expected);
  if (wording) raise({ actual: failure.error, expected, operator }, message, wording);
}

/**
 * @param {string} operator
 * @param {Failure} failure
 * @param {any[]} args as for expectFailure()
 */
function expectSuccess(operator, failure, args) {
  if (!failure) return;
  const [expected, message] = typeof args[0] === 'string' ? [undefined, args[0]] : args;
  if (expected && findMismatch(failure.error, expected)) throw failure.error;
  const noun = operator === 'doesNotThrow' ? 'exception' : 'rejection';
  raise(
    { actual: failure.error, expected, operator },
    `Got unwanted ${noun}${message ? `: ${message}` : '.'}\nActual message: "${failure.error?.message}"`,
  );
}

/** @param {Function} fn @returns {Failure} */
function attempt(fn) {
  checkType(fn, 'fn', 'function');
  try {
    fn();
  } catch (error) {
    return { error };
  }
  return undefined;
}

/** @param {any} subject a promise, or a function that returns one @returns {Promise<Failure>} */
async function attemptAsync(subject) {
  const promise = typeof subject === 'function' ? subject() : subject;
  if (typeof promise?.then !== 'function') {
    throw invalidArgType('promiseFn', 'of type function or an instance of Promise', promise);
  }
  try {
    await promise;
  } catch (error) {
    return { error };
  }
  return undefined;
}

/** @param {unknown} actual @param {Message} [message] */
function ok(actual, message) {
  const wording = 'The expression evaluated to a falsy value';
  if (!actual) raise({ actual, expected: true, operator: '==' }, message, wording);
}

let hasWarnedOfFail = false;

/** @param {any[]} args a message, or the deprecated actual, expected, message and operator */
function fail(...args) {
  if (args.length < 2) raise({ operator: 'fail' }, args[0], 'Failed');
  if (!hasWarnedOfFail) {
    const warning = 'assert.fail() with more than one argument is deprecated.';
    require('../core/host').warn(warning, 'DeprecationWarning', 'DEP0094');
  }
  hasWarnedOfFail = true;
  const [actual, expected, message, operator = args.length === 2 ? '!=' : 'fail'] = args;
  raise({ actual, expected, operator }, message);
}

/** @type {Record<string, (...args: any[]) => unknown>} */
const methods = {
  ok,
  fail,
  equal: comparing('==', isLooselyEqual),
  notEqual: comparing('!=', (a, b) => !isLooselyEqual(a, b)),
  strictEqual: comparing('strictEqual', Object.is),
  notStrictEqual: comparing('notStrictEqual', (a, b) => !Object.is(a, b)),
  deepEqual: comparing('deepEqual', (a, b) => isDeepEqual(a, b, 'loose')),
  notDeepEqual: comparing('notDeepEqual', (a, b) => !isDeepEqual(a, b, 'loose')),
  deepStrictEqual: comparing('deepStrictEqual', isDeepEqual),
  notDeepStrictEqual: comparing('notDeepStrictEqual', (a, b) => !isDeepEqual(a, b)),
  partialDeepStrictEqual: comparing('partialDeepStrictEqual', (a, b) =>
    isDeepEqual(a, b, 'partial'),
  ),
  match: matching('match', true),
  doesNotMatch: matching('doesNotMatch', false),
  throws: (fn, ...args) => expectFailure('throws', attempt(fn), args),
  doesNotThrow: (fn, ...args) => expectSuccess('doesNotThrow', attempt(fn), args),
  rejects: async (subject, ...args) => expectFailure('rejects', await attemptAsync(subject), args),
  doesNotReject: async (subject, ...args) =>
    expectSuccess('doesNotReject', await attemptAsync(subject), args),
  ifError(actual) {
    if (actual === null || actual === undefined) return;
    const text =
      typeof actual.message === 'string'
        ? actual.message || actual.constructor.name
        : inspect(actual);
    raise(
      { actual, expected: null, operator: 'ifError' },
      `ifError got unwanted exception: ${text}`,
    );
  },
};

const strict = Object.assign(ok.bind(undefined), methods, {
  equal: methods.strictEqual,
  notEqual: methods.notStrictEqual,
  deepEqual: methods.deepStrictEqual,
  notDeepEqual: methods.notDeepStrictEqual,
});
const assert = Object.assign(ok, methods, { strict });
Object.assign(strict, { strict });
for (const owner of [assert, strict]) {
  lazy(owner, 'AssertionError', () => require('./assert/error').AssertionError, true);
  defineMissing(owner, 'assert');
}

module.exports = assert;
