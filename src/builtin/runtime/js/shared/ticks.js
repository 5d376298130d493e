// process.nextTick and queueMicrotask, and the same two queues for the runtime's own use.
'use strict';

const { api, binding } = require('../core/native');

const { queueJob, queueTick } = /** @type {import('../core/bindings').Tasks} */ (binding('tasks'));

/** @param {unknown} callback */
function refuse(callback) {
  return require('./errors').invalidArgType('callback', 'of type function', callback);
}

/** @param {Function} callback @param {unknown[]} args */
function nextTick(callback, ...args) {
  if (typeof callback !== 'function') throw refuse(callback);
  queueTick('process.nextTick', callback, args.length > 0 ? args : undefined);
}

/** @param {Function} callback */
function queueMicrotask(callback) {
  if (typeof callback !== 'function') throw refuse(callback);
  queueJob('queueMicrotask', callback);
}

module.exports = {
  nextTick: api('process.nextTick', nextTick),
  queueMicrotask: api('queueMicrotask', queueMicrotask),
  queueJob,
  queueTick,
};
