// Errors with Node's codes, and the checks of arguments that throw them.
'use strict';

/** Node cuts a string that it quotes in a message once it is longer than this. */
const MAX_QUOTED_LENGTH = 28;
const MAX_INT32 = 2 ** 31 - 1;

/**
 * @param {new (message: string) => Error} Type
 * @param {string} code
 * @param {string} message
 */
function codedError(Type, code, message) {
  const error = Object.assign(new Type(message), { code });
  const heading = `${error.name} [${code}]: ${message}`;
  const stack = error.stack?.replace(`${error}`, () => heading);
  return Object.defineProperties(error, {
    stack: { value: stack, writable: true, configurable: true },
    toString: { value: () => heading, writable: true, configurable: true },
  });
}

/** @param {unknown} value */
function inspect(value) {
  return require('./inspect/inspect').inspect(value);
}

/** @param {unknown} value */
function describeReceived(value) {
  if (value === null || value === undefined) return `Received ${value}`;
  if (typeof value === 'function') return `Received function ${value.name}`;
  if (typeof value === 'object') {
    const name = value.constructor?.name;
    return name ? `Received an instance of ${name}` : `Received ${inspect(value)}`;
  }
  const isLong = typeof value === 'string' && value.length > MAX_QUOTED_LENGTH;
  const shown = isLong ? `${value.slice(0, MAX_QUOTED_LENGTH - 3)}...` : value;
  return `Received type ${typeof value} (${inspect(shown)})`;
}

/**
 * @param {string} name such as 'callback' or 'options.signal'
 * @param {string} expected what follows "must be": 'of type string', 'an instance of Buffer'
 * @param {unknown} value
 */
function invalidArgType(name, expected, value) {
  const subject = `The "${name}" ${name.includes('.') ? 'property' : 'argument'}`;
  const message = `${subject} must be ${expected}. ${describeReceived(value)}`;
  return codedError(TypeError, 'ERR_INVALID_ARG_TYPE', message);
}

/** @param {string} name @param {unknown} value */
function invalidValue(name, value, reason = 'is invalid') {
  const subject = `The ${name.includes('.') ? 'property' : 'argument'} '${name}'`;
  const message = `${subject} ${reason}. Received ${inspect(value)}`;
  return codedError(TypeError, 'ERR_INVALID_ARG_VALUE', message);
}

/**
 * @param {string} name
 * @param {string} range what follows "must be": 'an integer', '>= 0'
 * @param {unknown} value
 */
function outOfRange(name, range, value) {
  const message = `The value of "${name}" is out of range. It must be ${range}.`;
  return codedError(RangeError, 'ERR_OUT_OF_RANGE', `${message} Received ${inspect(value)}`);
}

/**
 * @param {unknown} value
 * @param {string} name
 * @param {'function' | 'string' | 'number' | 'boolean' | 'object'} type null and arrays are no objects
 */
function checkType(value, name, type) {
  if (typeof value !== type || value === null || Array.isArray(value)) {
    throw invalidArgType(name, `of type ${type}`, value);
  }
}

/** @param {any} value @param {string} name @returns {number} */
function toInteger(value, name, min = 0, max = MAX_INT32) {
  checkType(value, name, 'number');
  if (!Number.isInteger(value)) throw outOfRange(name, 'an integer', value);
  if (value < min || value > max) throw outOfRange(name, `>= ${min} && <= ${max}`, value);
  return value;
}

/** Like Node, this takes anything that looks like one. @param {any} signal @param {string} name */
function checkSignal(signal, name = 'options.signal') {
  if (signal !== undefined && (typeof signal !== 'object' || !signal || !('aborted' in signal))) {
    throw invalidArgType(name, 'an instance of AbortSignal', signal);
  }
}

/**
 * What an operation rejects with when its signal is aborted.
 * @param {unknown} cause
 */
function abortError(cause) {
  class AbortError extends Error {}
  const error = new AbortError('The operation was aborted', { cause });
  return Object.assign(error, { code: 'ABORT_ERR', name: 'AbortError' });
}

module.exports = {
  abortError,
  checkSignal,
  checkType,
  codedError,
  invalidArgType,
  invalidValue,
  outOfRange,
  toInteger,
};
