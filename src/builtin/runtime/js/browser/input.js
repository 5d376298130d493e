// What a click does, whether a script or a person makes it: its events, and their default actions.
'use strict';

const { Event } = require('../shared/event');
const { PointerEvent } = require('./events');

/** @typedef {import('./element').Element} Element */
/**
 * Dispatches an event; false if its default was prevented.
 * @typedef {(target: Element, event: Event) => boolean} Send
 */

const CONTROLS = 'button, input, select, textarea';
const FOCUSABLE = `${CONTROLS}, a[href], [tabindex]`;

/** @type {Element | null} */
let focused = null;

/** @param {Element} element */
function isDisabled(element) {
  return element.closest(CONTROLS)?.hasAttribute('disabled') ?? false;
}

function focusedElement() {
  return focused?.isConnected ? focused : null;
}

/** @param {Element | null} element @param {Send} send */
function moveFocus(element, send) {
  const previous = focusedElement();
  if (element === previous) return;
  if (element && (!element.isConnected || !element.matches(FOCUSABLE) || isDisabled(element)))
    return;
  focused = null;
  if (previous) {
    send(previous, new Event('blur'));
    send(previous, new Event('focusout', { bubbles: true }));
  }
  if (element) {
    focused = element;
    send(element, new Event('focus'));
    send(element, new Event('focusin', { bubbles: true }));
  }
}

/** @param {Element} element @param {Send} send */
function submitFrom(element, send) {
  const button = element.closest('button, input[type=submit]');
  const form = button?.closest('form');
  if (!form?.isConnected || (button?.getAttribute('type') ?? 'submit') !== 'submit') return;
  send(form, new Event('submit', { bubbles: true, cancelable: true }));
}

/**
 * Sends 'click'. A checkbox has changed by then, and changes back if that is prevented.
 * @param {Element} element
 * @param {Send} send
 */
function activate(element, send) {
  if (isDisabled(element)) return;
  const isCheckbox = element.matches('input[type=checkbox]');
  if (isCheckbox) element.checked = !element.checked;
  const proceeds = send(element, new PointerEvent('click', { bubbles: true, cancelable: true }));

  if (!isCheckbox) {
    if (proceeds) submitFrom(element, send);
  } else if (!proceeds) {
    element.checked = !element.checked;
  } else if (element.isConnected) {
    for (const type of ['input', 'change']) send(element, new Event(type, { bubbles: true }));
  }
}

module.exports = { activate, FOCUSABLE, focusedElement, isDisabled, moveFocus };
