// Error.isError, and V8's Error.captureStackTrace.
'use strict';

const types = require('../types');

exports.error = {
  isError: (/** @type {unknown} */ value) => types.isNativeError(value),

  /** @param {object} target @param {Function} [above] its frame and those it called are left out */
  captureStackTrace(target, above) {
    const [, ...frames] = require('../inspect/errors').usersStack(new Error()).split('\n');
    // Frames are known here only by name.
    const own = frames.findIndex(
      (frame) => frame.match(/at (?:new )?(.*) \(/)?.[1] === above?.name,
    );
    const kept = above ? frames.slice(own + 1) : frames;
    const value = [Error.prototype.toString.call(target), ...kept].join('\n');
    Object.defineProperty(target, 'stack', { value, writable: true, configurable: true });
  },
};
