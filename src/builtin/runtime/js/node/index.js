// Node's model: its globals, and its answers to the layers below.
'use strict';

const host = require('../core/host');
const { hasEmbedded, lazy, loadEmbedded, write } = require('../core/native');

const TIMER_NAMES = /** @type {const} */ ([
  'setTimeout',
  'setInterval',
  'setImmediate',
  'clearTimeout',
  'clearInterval',
  'clearImmediate',
]);

host.print = (fd, text) => {
  const status = write(fd, text);
  if (status < 0) require('./stdio').failPrint(require('./process'), fd, status);
};
host.warn = (...args) => require('./process').emitWarning(...args);
host.loadBuiltin = (name) => hasEmbedded(`node/${name}.js`) && loadEmbedded(`node/${name}.js`);
host.listenerFailed = (error) => {
  function rethrow() {
    throw error;
  }
  require('../shared/ticks').queueTick('dispatchEvent', rethrow, []);
};

Object.defineProperty(globalThis, Symbol.toStringTag, { value: 'global', configurable: true });
lazy(globalThis, 'global', () => globalThis, true);
lazy(globalThis, 'process', () => require('./process'));
lazy(globalThis, 'fetch', () => require('./fetch').fetch, true);
lazy(globalThis, 'Buffer', () => require('./buffer').Buffer);
for (const name of TIMER_NAMES) lazy(globalThis, name, () => require('./timers')[name], true);
