// --click: somebody clicks the named elements, one after another, once the script has run.
'use strict';

const { document } = require('./document');
const { MouseEvent, PointerEvent } = require('./events');
const { activate, FOCUSABLE, focusedElement, isDisabled, moveFocus } = require('./input');
const { parse, select } = require('./selectors');
const { fire, native, nearestListener } = require('./tasks');

/** @typedef {import('./element').Element} Element */

/** About as fast as people click: prompt timers and a few frames come first, as in a real page. */
const BETWEEN_CLICKS_MS = 100;
const BUTTON_DOWN_MS = 50;
const PRESS_TYPES = ['pointerdown', 'mousedown', 'focus', 'focusin', 'blur', 'focusout'];

/**
 * The element with this id, or else this class, or else that this selector finds.
 * @param {string} name
 */
function find(name) {
  const all = [...select(document, parse('*'))];
  const named =
    all.find((each) => each.getAttribute('id') === name) ??
    all.find((each) => each.classList.contains(name));
  return /** @type {Element | undefined} */ (named ?? select(document, parse(name)).next().value);
}

/**
 * A listener on the body or above can hear of an element that the script never names.
 * @param {string} name
 */
function findOrMakeUp(name) {
  const isDelegated = nearestListener(document.body, 'click') !== undefined;
  const selector = /^[-\w]+$/.test(name) ? `#${name}` : name;
  const element = find(name);
  if (element) return element;
  const names = [...select(document.body, parse('[id], [class]'))].map(
    (each) => each.getAttribute('id') ?? [...each.classList][0],
  );
  const hint =
    names.length > 0 ? `it has ${[...new Set(names)].join(', ')}` : 'none has an id or a class';
  const madeUp = isDelegated && document.querySelector(selector);
  if (madeUp) {
    // Among elements that the script did name, this one may be a slip.
    if (names.length > 0)
      require('../core/native').write(
        2,
        `--click ${name}: the document had no such element, so one was made up; ${hint}\n`,
      );
    return madeUp;
  }
  const tasks = /** @type {import('../core/bindings').Tasks} */ (
    require('../core/native').binding('tasks')
  );
  tasks.reportError(
    `--click ${name}: the document has no such element; ${hint}\n`,
    'unsupported',
    undefined,
    false,
  );
  return tasks.exit(1);
}

/** @param {Element} element @param {'down' | 'up'} direction */
function moveButton(element, direction) {
  const init = { bubbles: true, cancelable: true };
  fire(element, new PointerEvent(`pointer${direction}`, { ...init, pointerType: 'mouse' }));
  return !isDisabled(element) && fire(element, new MouseEvent(`mouse${direction}`, init));
}

/**
 * Pressing and releasing are two tasks, which show as one where nothing hears the press.
 * @param {string[]} names
 */
function click([name, ...later]) {
  const element = findOrMakeUp(name);
  const isPressHeard = PRESS_TYPES.some(
    (type) => nearestListener(element, type) ?? nearestListener(focusedElement() ?? element, type),
  );
  function release() {
    moveButton(element, 'up');
    if (element.isConnected) activate(element, fire);
    planClicks(later);
  }
  if (moveButton(element, 'down')) moveFocus(element.closest(FOCUSABLE), fire);
  if (isPressHeard)
    native.awaitInput('mouseup', release, nearestListener(element, 'click'), BUTTON_DOWN_MS);
  else release();
}

/** @param {string[]} names */
function planClicks(names) {
  if (names.length === 0) return;
  const element = find(names[0]) ?? document.body;
  const listener = nearestListener(element, 'mousedown') ?? nearestListener(element, 'click');
  native.awaitInput('click', () => click(names), listener, BETWEEN_CLICKS_MS);
}

module.exports = { planClicks };
