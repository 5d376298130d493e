// The kinds of event that only a browser has.
'use strict';

const { Event } = require('../shared/event');

/**
 * A subclass whose events take these properties from their `init`.
 * @param {string} name
 * @param {typeof Event} Parent
 * @param {Record<string, unknown>} defaults
 * @returns {new (type: string, init?: any) => Event}
 */
function eventClass(name, Parent, defaults) {
  const Subclass = class extends Parent {
    /** @param {string} type @param {Record<string, unknown>} [init] */
    constructor(type, init) {
      super(type, init);
      for (const [key, fallback] of Object.entries(defaults)) {
        const value = init && key in init ? init[key] : fallback;
        Object.defineProperty(this, key, { value, enumerable: true });
      }
    }
  };
  return Object.defineProperty(Subclass, 'name', { value: name });
}

const modifiers = { altKey: false, ctrlKey: false, metaKey: false, shiftKey: false };
const MouseEvent = eventClass('MouseEvent', Event, {
  ...modifiers,
  button: 0,
  clientX: 0,
  clientY: 0,
  detail: 0,
});

module.exports = {
  ErrorEvent: eventClass('ErrorEvent', Event, {
    message: '',
    filename: '',
    lineno: 0,
    colno: 0,
    error: undefined,
  }),
  KeyboardEvent: eventClass('KeyboardEvent', Event, {
    ...modifiers,
    key: '',
    code: '',
    keyCode: 0,
    which: 0,
  }),
  InputEvent: eventClass('InputEvent', Event, { data: null, inputType: '' }),
  ProgressEvent: eventClass('ProgressEvent', Event, {
    lengthComputable: false,
    loaded: 0,
    total: 0,
  }),
  MessageEvent: eventClass('MessageEvent', Event, {
    data: null,
    origin: '',
    source: null,
    ports: [],
  }),
  MouseEvent,
  PointerEvent: eventClass('PointerEvent', /** @type {typeof Event} */ (MouseEvent), {
    pointerType: '',
  }),
  PromiseRejectionEvent: eventClass('PromiseRejectionEvent', Event, {
    promise: undefined,
    reason: undefined,
  }),
};
