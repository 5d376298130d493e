// Decides what becomes of a file that is about to be compiled. It runs in the module loader's own
// thread too, so it knows nothing of the trace.
'use strict';

const Module = require('node:module');

/** A longer file is a bundle, and would take seconds. */
const MAX_LENGTH = 1024 * 1024;

/**
 * @typedef {object} Request
 * @property {'commonjs' | 'module' | 'script' | 'eval'} [goal] if Node has yet to find out, none
 * @property {boolean} [hasTypes] Node is going to strip them
 * @property {number} [lineOffset]
 * @property {number} [columnOffset]
 */

/**
 * As Node is about to, which leaves every position as it was. Node warns of this way to ask.
 * @param {string} source
 */
function stripTypes(source) {
  const { emitWarning } = process;
  process.emitWarning = () => {};
  try {
    return /** @type {any} */ (Module).stripTypeScriptTypes(source);
  } finally {
    process.emitWarning = emitWarning;
  }
}

/**
 * Gives the code to compile in place of `source`, or throws an error that says why not.
 * @param {string} source
 * @param {Request & {file: number, variables: boolean}} request
 * @returns {string}
 */
function treat(source, request) {
  if (source.length > MAX_LENGTH) throw new Error('it is over 1 MB');
  const { rewrite } = require('./rewrite.js');
  if (request.hasTypes) source = stripTypes(source);
  if (request.goal) return rewrite(source, { ...request, goal: request.goal });
  try {
    return rewrite(source, { ...request, goal: 'commonjs' });
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    return rewrite(source, { ...request, goal: 'module' });
  }
}

module.exports = { treat };
