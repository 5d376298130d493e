// The controls of a form, by name, and what they would submit.
'use strict';

const { all } = require('./selectors');

/** @typedef {import('./element').Element} Element */

/** @param {Element} form @returns {Element[]} */
const controlsOf = (form) => all(form, 'button, fieldset, input, output, select, textarea');

/**
 * One control, or a list of those that share the name, whose `value` is the checked one's.
 * @param {Element} form
 * @param {string} name
 */
function controlNamed(form, name) {
  const found = controlsOf(form).filter((each) =>
    ['id', 'name'].some((key) => each.getAttribute(key) === name),
  );
  if (found.length < 2) return found[0];
  const get = () => found.find((each) => each.checked)?.value ?? '';
  return Object.defineProperty(found, 'value', { get });
}

/** In a browser a control hides any member of its form. These are the ones that fields get called. */
const HIDDEN_BY_CONTROLS = /^(id|name|title|type|value)$/;

/**
 * Makes `object` answer for the form's controls, by their names.
 * @template {object} T
 * @param {T} object
 * @param {Element} form
 */
const withControls = (object, form) =>
  new Proxy(object, {
    get(target, key, receiver) {
      const member = Reflect.get(target, key, receiver);
      const yields =
        typeof key === 'string' && (member === undefined || HIDDEN_BY_CONTROLS.test(key));
      return (yields && controlNamed(form, key)) || member;
    },
  });

/** @param {Element} form */
function entriesOf(form) {
  return controlsOf(form).flatMap((control) => {
    const name = control.getAttribute('name');
    const type = control.getAttribute('type') ?? '';
    const isTick = type === 'checkbox' || type === 'radio';
    const isField =
      control.matches('input, select, textarea') && !/^(button|reset|submit)$/.test(type);
    if (!name || !isField || control.hasAttribute('disabled') || (isTick && !control.checked))
      return [];
    return [[name, control.value]];
  });
}

module.exports = { controlsOf, entriesOf, withControls };
