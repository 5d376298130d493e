// What a click or a key does, whether a script or a person is behind it: the default actions.
'use strict';

const { Event } = require('../shared/event');
const { InputEvent, MouseEvent, PointerEvent } = require('./events');
const { forgetEntry } = require('./owner');
const { parse, select } = require('./selectors');

/** @typedef {import('./element').Element} Element */
/**
 * Dispatches an event; false if its default was prevented.
 * @typedef {(target: Element, event: Event) => boolean} Send
 */

const CONTROLS = 'button, input, select, textarea';
const FOCUSABLE = `${CONTROLS}, a[href], [tabindex]`;
/** A click's default action is that of the nearest of these. */
const INTERACTIVE = `${CONTROLS}, a[href], label, summary`;
const NEVER_EMPTY = /^(button|color|hidden|image|range|reset|submit)$/;

/** @type {Element | null} */
let focused = null;
/** What the focused field held before a person typed in it. @type {string | undefined} */
let valueBeforeTyping;

/** @param {Element} element */
function isDisabled(element) {
  const control = element.closest(CONTROLS);
  if (!control) return false;
  const fieldset = control.closest('fieldset[disabled]');
  const legend = fieldset?.children.find(({ localName }) => localName === 'legend');
  return control.hasAttribute('disabled') || (fieldset !== null && !legend?.contains(control));
}

function focusedElement() {
  return focused?.isConnected ? focused : null;
}

/** A field tells of a change once the person is done with it. @param {Element} field @param {Send} send */
function commit(field, send) {
  const hasChanged = valueBeforeTyping !== undefined && valueBeforeTyping !== field.value;
  valueBeforeTyping = undefined;
  if (hasChanged) send(field, new Event('change', { bubbles: true }));
}

/** @param {Element | null} element @param {Send} send */
function moveFocus(element, send) {
  const previous = focusedElement();
  if (element === previous) return;
  if (element && (!element.isConnected || !element.matches(FOCUSABLE) || isDisabled(element)))
    return;
  focused = null;
  if (previous) {
    commit(previous, send);
    send(previous, new Event('blur'));
    send(previous, new Event('focusout', { bubbles: true }));
  }
  if (element) {
    focused = element;
    send(element, new Event('focus'));
    send(element, new Event('focusin', { bubbles: true }));
  }
}

/**
 * The elements that fit `selector` in the tree that `element` is part of.
 * @param {Element} element
 * @param {string} selector
 */
function inTreeOf(element, selector) {
  while (element.parentElement) element = element.parentElement;
  return [...select(element, parse(selector))];
}

/**
 * The other radio buttons of a radio button's group.
 * @param {Element} radio
 */
function rivalsOf(radio) {
  const name = radio.getAttribute('name');
  if (!name) return [];
  const form = radio.closest('form');
  return inTreeOf(radio, 'input[type=radio]').filter(
    (each) => each !== radio && each.getAttribute('name') === name && each.closest('form') === form,
  );
}

/** @param {Element} input one that is `required` */
function lacksValue(input) {
  const type = input.getAttribute('type') ?? 'text';
  if (isDisabled(input) || input.hasAttribute('readonly') || NEVER_EMPTY.test(type)) return false;
  if (type === 'radio') return ![input, ...rivalsOf(input)].some(({ checked }) => checked);
  return type === 'checkbox' ? !input.checked : input.value === '';
}

/** @param {Element} form @param {Send} send @param {Element} [button] */
function submit(form, send, button) {
  if (!form.isConnected) return;
  const validates = !form.hasAttribute('novalidate') && !button?.hasAttribute('formnovalidate');
  const invalid = validates ? [...select(form, parse('input[required]'))].filter(lacksValue) : [];
  const [first] = invalid.filter((input) =>
    send(input, new Event('invalid', { cancelable: true })),
  );
  if (first) moveFocus(first, send);
  if (invalid.length === 0) send(form, new Event('submit', { bubbles: true, cancelable: true }));
}

/** @param {Element} form @param {Send} send */
function reset(form, send) {
  if (!send(form, new Event('reset', { bubbles: true, cancelable: true }))) return;
  for (const control of select(form, parse(CONTROLS))) control[forgetEntry]();
}

/** @param {Element} button @param {Send} send */
function press(button, send) {
  const form = button.closest('form');
  const type = button.getAttribute('type') ?? (button.localName === 'button' ? 'submit' : 'text');
  if (form && type === 'submit') submit(form, send, button);
  if (form && type === 'reset') reset(form, send);
}

/** @param {Element} label @param {Send} send */
function passToControl(label, send) {
  const id = label.getAttribute('for');
  const [control] =
    id === null
      ? select(label, parse(CONTROLS))
      : inTreeOf(label, CONTROLS).filter((each) => each.getAttribute('id') === id);
  if (!control) return;
  moveFocus(control, send);
  activate(control, send);
}

/**
 * A checkbox or a radio button has changed by the time of its click, and changes back if that is
 * prevented.
 * @param {Element} input
 * @param {Send} send
 * @param {Event} click
 */
function toggle(input, send, click) {
  const isRadio = input.getAttribute('type') === 'radio';
  const wasChecked = input.checked;
  const rival = isRadio && rivalsOf(input).find(({ checked }) => checked);
  input.checked = isRadio || !wasChecked;
  if (!send(input, click)) {
    input.checked = wasChecked;
    if (rival) rival.checked = true;
  } else if (input.isConnected && input.checked !== wasChecked) {
    for (const type of ['input', 'change']) send(input, new Event(type, { bubbles: true }));
  }
}

/**
 * Sends a click, and does what follows from it. One that is no MouseEvent is only sent.
 * @param {Element} element
 * @param {Send} send
 * @param {Event} click
 */
function activate(
  element,
  send,
  click = new PointerEvent('click', { bubbles: true, cancelable: true }),
) {
  if (!(click instanceof MouseEvent)) return void send(element, click);
  if (isDisabled(element)) return;
  if (element.matches('input[type=checkbox], input[type=radio]'))
    return toggle(element, send, click);
  const actor = element.closest(INTERACTIVE);
  if (!send(element, click) || !actor || (actor !== element && !click.bubbles)) return;
  if (actor.localName === 'label') passToControl(actor, send);
  else if (actor.matches('button, input')) press(actor, send);
  else if (actor.matches('details > summary')) actor.parentElement?.toggleAttribute('open');
}

/**
 * What a key does once it is down and nothing has prevented that.
 * @param {Element} field
 * @param {string} character
 * @param {Send} send
 */
function enter(field, character, send) {
  if (!field.matches('input, textarea') || field.hasAttribute('readonly')) return;
  if (character === '\n' && field.localName === 'input') {
    commit(field, send);
    const form = field.closest('form');
    const [button] = (form ? [...select(form, parse('button, input[type=submit]'))] : []).filter(
      (each) => (each.getAttribute('type') ?? 'submit') === 'submit',
    );
    if (button) activate(button, send);
    else if (form) submit(form, send);
    return;
  }
  const isDeletion = character === '\b';
  if (isDeletion && field.value === '') return;
  valueBeforeTyping ??= field.value;
  field.value = isDeletion ? [...field.value].slice(0, -1).join('') : field.value + character;
  const init = isDeletion
    ? { inputType: 'deleteContentBackward' }
    : { inputType: 'insertText', data: character };
  send(field, new InputEvent('input', { bubbles: true, ...init }));
}

module.exports = {
  enter,
  activate,
  FOCUSABLE,
  focusedElement,
  isDisabled,
  moveFocus,
  reset,
  rivalsOf,
  submit,
};
