// --click and --type: somebody uses the page. Inputs with no time come one after another, once the
// script has run. One with a time leaves no sign in the trace until then.
'use strict';

const { binding, write } = require('../core/native');
const { dispatch } = require('../shared/event-target');
const { document } = require('./document');
const { KeyboardEvent, MouseEvent, PointerEvent } = require('./events');
const { activate, enter, FOCUSABLE, focusedElement, isDisabled, moveFocus } = require('./input');
const { labelOf } = require('./listeners');
const { parse, select } = require('./selectors');
const { fire, native, nearestListener } = require('./tasks');

/** @typedef {import('./element').Element} Element */
/**
 * @typedef {object} Input
 * @property {string} written
 * @property {'click' | 'type'} action
 * @property {string} name
 * @property {string[]} characters
 * @property {number} timeMs NaN if it has none
 */

/** About as fast as people click: prompt timers and a few frames come first, as in a real page. */
const BETWEEN_INPUTS_MS = 100;
const BUTTON_DOWN_MS = 50;
const PRESS_TYPES = ['pointerdown', 'mousedown', 'focus', 'focusin', 'blur', 'focusout'];
const WRITTEN =
  /^(?<name>(?:\[[^\]]*\]|[^=])*?)(?:=(?<text>.*?))?(?:@(?<time>\d{1,9}(?:\.\d+)?))?$/s;
/** @type {Record<string, string>} */
const ESCAPES = { n: '\n', b: '\b', '\\': '\\' };
/** @type {Record<string, string>} */
const KEY_NAMES = { '\n': 'Enter', '\b': 'Backspace', ' ': 'Space' };

/** Those yet to come, earliest first. @type {Input[]} */
let timed = [];

/** @param {string} written @returns {Input} */
function parseInput(written) {
  const { name = '', text, time } = WRITTEN.exec(written)?.groups ?? {};
  const characters = [...(text ?? '').replace(/\\([nb\\])/g, (_, letter) => ESCAPES[letter])];
  return {
    written,
    action: text === undefined ? 'click' : 'type',
    name,
    characters,
    timeMs: Number(time),
  };
}

/**
 * The element with this id, or else this class, or else that this selector finds.
 * @param {string} name
 */
function find(name, isLenient = false) {
  const all = [...select(document, parse('*'))];
  const named =
    all.find((each) => each.getAttribute('id') === name) ??
    all.find((each) => each.classList.contains(name));
  return /** @type {Element | undefined} */ (
    named ?? select(document, parse(name, isLenient)).next().value
  );
}

/**
 * A listener on the body or above can hear of an element that the script never names.
 * @param {Input} input
 */
function findOrMakeUp({ name, action }) {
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
      write(
        2,
        `--${action} ${name}: the document had no such element, so one was made up; ${hint}\n`,
      );
    return madeUp;
  }
  const tasks = /** @type {import('../core/bindings').Tasks} */ (binding('tasks'));
  tasks.reportError(
    `--${action} ${name}: the document has no such element; ${hint}\n`,
    'unsupported',
    undefined,
    false,
  );
  return tasks.exit(1);
}

/**
 * As fire(), but the trace hears of each stop on the way of an event that anything listens for.
 * @type {import('./input').Send}
 */
function send(target, event) {
  if (!native.isTraced() || !nearestListener(target, event.type)) return fire(target, event);
  return dispatch(target, event, {
    isTrusted: true,
    afterListener: native.checkpoint,
    onStop: (stop, listeners, isStopped) =>
      native.reportDispatch(event.type, labelOf(stop), event.eventPhase, listeners, isStopped),
  });
}

/** @param {Element} element @param {'down' | 'up'} direction */
function moveButton(element, direction) {
  const init = { bubbles: true, cancelable: true };
  send(element, new PointerEvent(`pointer${direction}`, { ...init, pointerType: 'mouse' }));
  return !isDisabled(element) && send(element, new MouseEvent(`mouse${direction}`, init));
}

/**
 * Pressing and releasing are two tasks, which show as one where nothing hears the press.
 * @param {Element} element
 * @param {number} downMs
 * @param {() => void} done
 */
function click(element, downMs, done) {
  const isPressHeard = PRESS_TYPES.some(
    (type) => nearestListener(element, type) ?? nearestListener(focusedElement() ?? element, type),
  );
  function release() {
    moveButton(element, 'up');
    if (element.isConnected) activate(element, send);
    done();
  }
  if (moveButton(element, 'down')) moveFocus(element.closest(FOCUSABLE), send);
  if (isPressHeard)
    native.awaitInput('mouseup', release, nearestListener(element, 'click'), downMs);
  else release();
}

/** @param {Element} field @param {string} character */
function pressKey(field, character) {
  const name = KEY_NAMES[character];
  const upper = character.toUpperCase();
  const code =
    name ?? (/^[A-Z]$/.test(upper) ? `Key${upper}` : /^\d$/.test(upper) ? `Digit${upper}` : '');
  /** @param {string} type @param {string} coded */
  const sendKey = (type, coded) => {
    const keyCode = coded.replace('\n', '\r').codePointAt(0);
    const key = character < ' ' && name ? name : character;
    return send(
      field,
      new KeyboardEvent(type, {
        bubbles: true,
        cancelable: true,
        key,
        code,
        keyCode,
        which: keyCode,
      }),
    );
  };
  if (sendKey('keydown', upper) && (character === '\b' || sendKey('keypress', character)))
    enter(field, character, send);
  sendKey('keyup', upper);
}

/** @param {Element} element @param {Input['action']} action */
function listenerFor(element, action) {
  const types = action === 'click' ? ['mousedown', 'click'] : ['keydown', 'input', 'keyup'];
  return types.map((type) => nearestListener(element, type)).find(Boolean);
}

/**
 * Each key is a task.
 * @param {Element} field
 * @param {string[]} characters
 * @param {() => void} done
 */
function type(field, [character, ...later], done) {
  moveFocus(field, send);
  if (character !== undefined && !isDisabled(field)) pressKey(field, character);
  if (later.length === 0) return done();
  native.awaitInput(
    'keydown',
    () => type(field, later, done),
    listenerFor(field, 'type'),
    BETWEEN_INPUTS_MS,
  );
}

/** @param {Input} input */
const eventOf = ({ action }) => (action === 'click' ? 'click' : 'keydown');

/** @param {Input[]} inputs */
function planInTurn([input, ...later]) {
  if (!input) return;
  function run() {
    const element = findOrMakeUp(input);
    native.reportInput(input.action, input.written, labelOf(element));
    if (input.action === 'click') click(element, BUTTON_DOWN_MS, () => planInTurn(later));
    else type(element, input.characters, () => planInTurn(later));
  }
  const listener = listenerFor(find(input.name) ?? document.body, input.action);
  native.awaitInput(eventOf(input), run, listener, BETWEEN_INPUTS_MS);
}

function expectNext() {
  if (timed.length > 0) native.expectInput(timed[0].timeMs);
}

/** The time of the next input has come. Its element may well be gone, after an earlier input. */
function takeTimedInput() {
  const [input] = timed.splice(0, 1);
  const { action, written, name, characters } = input;
  expectNext();
  const element = find(name, true);
  if (!element) return void write(2, `--${action} ${written}: the page had no such element then\n`);
  const done = () => {};
  native.reportInput(action, written, labelOf(element));
  native.postInput(
    eventOf(input),
    () => (action === 'click' ? click(element, 0, done) : type(element, characters, done)),
    listenerFor(element, action),
  );
}

/** @param {string[]} written */
function plan(written) {
  const inputs = written.map(parseInput);
  timed = inputs.filter(({ timeMs }) => timeMs >= 0).sort((a, b) => a.timeMs - b.timeMs);
  expectNext();
  planInTurn(inputs.filter((input) => !timed.includes(input)));
}

module.exports = { plan, takeTimedInput };
