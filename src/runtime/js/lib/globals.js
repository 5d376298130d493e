// The globals that both models share. Each is loaded when a script first touches it.
'use strict';

const { browser, lazy } = require('../native');

/** @param {() => Record<string, unknown>} load @param {string[]} names */
function provide(load, ...names) {
  for (const name of names) lazy(globalThis, name, () => load()[name]);
}

lazy(globalThis, 'console', () => require('./console'));
