// The globals that Node and browsers share. Each is loaded when a script first touches it.
'use strict';

const { lazy } = require('../core/native');

/** The names that each file provides. */
const GLOBALS = {
  './abort': ['AbortController', 'AbortSignal'],
  './clone': ['structuredClone'],
  './dom-exception': ['DOMException'],
  './event': ['CustomEvent', 'Event'],
  './event-target': ['EventTarget'],
  './text': ['atob', 'btoa', 'TextDecoder', 'TextEncoder'],
};

lazy(globalThis, 'console', () => require('./console'));
for (const [file, names] of Object.entries(GLOBALS)) {
  for (const name of names) lazy(globalThis, name, () => require(file)[name]);
}
require('./standard/index');
