// The browser model: makes the global object a window, and answers the runtime's calls.
'use strict';

const host = require('../core/host');
const { api, lazy, write } = require('../core/native');
const { defineMissing, hosts } = require('../core/unsupported');
const {
  callbacksOf,
  currentEvent,
  defineHandlers,
  EventTarget,
  listenerAdded,
} = require('../shared/event-target');
const { HANDLED_TYPES } = require('./handlers');
const loading = require('./loading');
const { native } = require('./tasks');

/** The names that each file provides. */
const GLOBALS = {
  './document': ['Comment', 'Document', 'document', 'DocumentFragment', 'Element', 'Node', 'Text'],
  './events': [
    'ErrorEvent',
    'InputEvent',
    'KeyboardEvent',
    'MessageEvent',
    'MouseEvent',
    'PointerEvent',
    'ProgressEvent',
    'PromiseRejectionEvent',
  ],
  './failures': ['reportError'],
  './fetch': ['fetch', 'Headers', 'Response'],
  './messages': ['MessageChannel', 'MessagePort', 'postMessage'],
  './mutations': ['MutationObserver', 'MutationRecord'],
  './navigator': ['navigator'],
  './pairs': ['FormData', 'URLSearchParams'],
  './storage': ['localStorage', 'sessionStorage'],
  './xhr': ['XMLHttpRequest'],
};

host.print = write;
host.listenerFailed = (error) => require('./failures').reportError(error);
host.afterListener = native.checkpoint;
host.noteListener = require('./listeners').note;

const { addEventListener, removeEventListener, dispatchEvent } = EventTarget.prototype;
Object.assign(globalThis, {
  window: globalThis,
  self: globalThis,
  addEventListener,
  removeEventListener,
  dispatchEvent,
  alert: api('alert', (message = '') => write(1, `${message}\n`)),
  getComputedStyle: (/** @type {{ style: object }} */ element) => element.style,
});
for (const [name, body] of Object.entries(require('./timers')))
  Reflect.set(globalThis, name, api(name, body));
for (const [file, names] of Object.entries(GLOBALS)) {
  for (const name of names) lazy(globalThis, name, () => require(file)[name]);
}
// A page's ids are globals. With no markup, the only ones known are those to be clicked.
for (const id of require('../core/files').main().isPage ? [] : native.clicks()) {
  if (!(id in globalThis)) lazy(globalThis, id, () => require('./document').findById(id));
}
lazy(globalThis, 'HTMLElement', () => require('./document').Element);
Object.defineProperties(globalThis, {
  event: {
    get: currentEvent,
    // A script may use the name for a variable of its own.
    set(value) {
      Object.defineProperty(globalThis, 'event', { value, writable: true, enumerable: true });
    },
    configurable: true,
  },
  [listenerAdded]: { value: loading.noteListener },
  [Symbol.toStringTag]: { value: 'Window', configurable: true },
});
defineHandlers(globalThis, [...HANDLED_TYPES, 'message', 'rejectionhandled', 'unhandledrejection']);
defineMissing(globalThis, 'window');
if (hosts.isRehearsal()) require('./rehearsal').start();

module.exports = {
  afterScript() {
    loading.noteScriptEnd(() => require('./document').document);
    const inputs = native.clicks();
    if (inputs.length > 0) require('./person').plan(inputs);
  },
  /** @param {string} type */
  hasListener: (type) => callbacksOf(globalThis, type).length > 0,
  /** @param {unknown} error */
  onError: (error) => require('./failures').announceError(error),
  /** @type {typeof import('./failures').onUnhandledRejection} */
  onUnhandledRejection: (...args) => require('./failures').onUnhandledRejection(...args),
  /** @param {Promise<unknown>} promise */
  onRejectionHandled: (promise) => require('./failures').onRejectionHandled(promise),
};
