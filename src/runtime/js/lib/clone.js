// structuredClone, which messages use too.
'use strict';

const { codedError } = require('../errors');
const { clone } = require('../native');

/** @template T @param {T} value */
function structuredClone(value) {
  if (arguments.length === 0) {
    throw codedError(TypeError, 'ERR_MISSING_ARGS', 'The "value" argument must be specified');
  }
  try {
    return clone(value);
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    const { DOMException } = require('./dom-exception');
    throw new DOMException('The value could not be cloned.', 'DataCloneError');
  }
}

module.exports = { structuredClone };
