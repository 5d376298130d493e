// Carries out a Call, at once or on the thread pool, and words its failure as Node does.
'use strict';

const { binding, write } = require('../../core/native');
const { abortError } = require('../../shared/errors');
const { queueTick } = require('../../shared/ticks');

/** @typedef {import('./types').Call} Call */
/** @typedef {import('./types').Outcome} Outcome */

const native = /** @type {import('./types').FsNative} */ (binding('fs'));

/** These are given a descriptor, even as part of an operation on a path. */
const SYSCALLS_WITHOUT_PATH = ['fstat', 'read', 'write', 'fsync', 'ftruncate', 'close'];

/** @param {Call} call @param {Outcome} outcome */
function systemError(call, { result: errno, syscall }) {
  const { code, text } = native.describeError(errno);
  const { path, dest } = call;
  let message = `${code}: ${text}, ${syscall}`;
  const fields = { errno, code, syscall };
  if (path !== undefined && !SYSCALLS_WITHOUT_PATH.includes(syscall)) {
    message += dest === undefined ? ` '${path}'` : ` '${path}' -> '${dest}'`;
    Object.assign(fields, { path }, dest === undefined ? {} : { dest });
  }
  return Object.assign(new Error(message), fields);
}

/** The value of a finished call; throws its error. @param {Call} call @param {Outcome} outcome */
function valueOf(call, outcome) {
  if (outcome.result >= 0) return call.finish?.(outcome);
  const error = systemError(call, outcome);
  if (error.code === 'ECANCELED' && call.signal?.aborted) throw abortError(call.signal.reason);
  if (call.recover) return call.recover(error);
  throw error;
}

/**
 * What goes to stdout or stderr belongs in the trace. It is written from here, and an fstat, which
 * changes nothing, makes the trip in its place.
 * @param {Call} call
 * @returns {Call}
 */
function divertOutput(call) {
  const { fd, bytes } = call;
  if ((fd !== 1 && fd !== 2) || bytes === undefined) return call;
  const status = write(fd, bytes);
  return {
    operation: 'fstat',
    fd,
    finish: (outcome) =>
      valueOf(call, { ...outcome, result: status || bytes.length, syscall: 'write' }),
  };
}

/** @param {Call} call */
function performNow(call) {
  const diverted = divertOutput(call);
  return valueOf(diverted, native.run(diverted));
}

/**
 * @param {Call} call
 * @param {string} api
 * @param {unknown} callback the user's, if there is one: it names the task
 * @param {(error: unknown, value?: unknown) => void} done given null for no error
 */
function performLater(call, api, callback, done) {
  if (call.signal?.aborted) return done(abortError(call.signal.reason));
  if (call.operation === 'read' && call.length === 0) return queueTick(api, () => done(null, 0));
  const diverted = divertOutput(call);
  const abort = call.signal && require('../../shared/abort').plainStateOf(call.signal);
  /** @param {Outcome} outcome */
  const deliver = (outcome) => {
    let value;
    try {
      value = valueOf(diverted, outcome);
    } catch (error) {
      return done(error);
    }
    done(null, value);
  };
  native.request(diverted, api, callback, deliver, abort);
}

module.exports = { native, performLater, performNow };
