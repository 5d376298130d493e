// Finds the test runner that this process or thread works for, if any. It may be loaded already.
'use strict';

const { isAbsolute } = require('node:path');
const { isContext, runInContext } = require('node:vm');
const { whenVmLoads } = require('../contexts.js');
const { isPackage, toPath } = require('../files.js');
const { learnReal, watchFakes } = require('./fakes.js');
const { noticeJest } = require('./jest.js');
const { watchMocha } = require('./mocha.js');
const { noticeVitest } = require('./vitest.js');

/** @type {WeakRef<object> | undefined} */
let latest;

/**
 * @param {object} global that of a context in which a file of the user's is about to run
 * @param {string} [path] of that file
 */
function noticeContext(global, path) {
  if (!(noticeVitest(global, path) || noticeJest(global)) || latest?.deref() === global) return;
  latest = new WeakRef(global);
  watchFakes(global, isContext(global) ? runInContext('Object', global) : Object);
}

/** node:test needs no watch: ../resources.js comes across its tests. */
function watchRunners() {
  learnReal(globalThis);
  watchMocha();
  noticeContext(globalThis);
  whenVmLoads(({ name, global }) => {
    const path = typeof name === 'string' ? toPath(name) : '';
    if (isAbsolute(path) && !isPackage(path)) noticeContext(global, path);
  });
}

module.exports = { watchRunners };
