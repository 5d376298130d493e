// CSS selectors: tags, ids, classes, attributes, a few pseudo-classes, and the combinators for
// descendants and children.
'use strict';

const { unsupported } = require('../core/unsupported');
const { S_ } = require('../core/stored');
const { classesOf } = require('./attributes');

/** @typedef {import('./element').Element} Element */

/**
 * What one element of a selector must be like.
 * @typedef {object} Step
 * @property {boolean} isChild of the step before, rather than any descendant
 * @property {string} [tag]
 * @property {string[]} classes
 * @property {[string, string | undefined][]} attributes with the value, if one is asked for
 * @property {(string | number)[]} states pseudo-classes, and the number of an :nth-child
 */

const TOKEN = new RegExp(
  [
    /\s*(?<joint>[>,])\s*/,
    /(?<space>\s+)/,
    /:nth-child\((?<nth>\d+)\)/,
    /(?<sigil>[#.:]?)(?<name>[-\w\u0080-\uffff]+|\*)/,
    /\[(?<attribute>[-\w]+)(?:=(?<quote>["']?)(?<value>.*?)\k<quote>)?\]/,
    /(?<other>.)/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gs',
);

/** @type {Record<string, (element: Element) => boolean>} */
const STATES = {
  checked: (element) => element.checked,
  disabled: (element) => element.hasAttribute('disabled'),
  'first-child': (element) => !element.previousElementSibling,
  'last-child': (element) => !element.nextElementSibling,
};

/** @param {boolean} isChild @returns {Step} */
function newStep(isChild) {
  return { isChild, classes: [], attributes: [], states: [] };
}

/**
 * The alternatives of a selector, each as steps from the outermost element in.
 * @param {string} selector
 * @param {boolean} [isLenient] whether one that the model lacks has none, rather than being refused
 */
function parse(selector, isLenient = false) {
  let step = newStep(false);
  const chains = [[step]];
  for (const { groups = {} } of (selector.trim() || '?').matchAll(TOKEN)) {
    const { joint, space, nth, sigil, name, attribute, value, other } = groups;
    if (other || (sigil === ':' && !Object.hasOwn(STATES, name))) {
      if (isLenient) return [];
      throw unsupported(S_("selectors like '{selector}'", { selector }));
    }
    if (joint === ',') chains.unshift([]);
    if (joint || space) chains[0].push((step = newStep(joint === '>')));
    else if (nth) step.states.push(Number(nth));
    else if (attribute) step.attributes.push([attribute, value]);
    else if (sigil === '#') step.attributes.push(['id', name]);
    else if (sigil === '.') step.classes.push(name);
    else if (sigil === ':') step.states.push(name);
    else if (name !== '*') step.tag = name.toLowerCase();
  }
  return chains.reverse();
}

/** @param {Element} element @param {Step} step */
function fits(element, { tag, classes, attributes, states }) {
  return (
    (!tag || tag === element.localName) &&
    classes.every((name) => classesOf(element).includes(name)) &&
    attributes.every(([name, value]) =>
      value === undefined ? element.hasAttribute(name) : element.getAttribute(name) === value,
    ) &&
    states.every((state) =>
      typeof state === 'number'
        ? element.parentElement?.children[state - 1] === element
        : STATES[state](element),
    )
  );
}

/**
 * Whether `element` is the last of `steps`, with the others around it.
 * @param {Element} element
 * @param {Step[]} steps
 * @returns {boolean}
 */
function endsChain(element, steps) {
  const step = steps[steps.length - 1];
  if (!fits(element, step)) return false;
  if (steps.length === 1) return true;
  for (let outer = element.parentElement; outer; outer = outer.parentElement) {
    if (endsChain(outer, steps.slice(0, -1))) return true;
    if (step.isChild) break;
  }
  return false;
}

/**
 * The elements below `root` that end one of `chains`, in the document's order.
 * @param {import('./node').Container} root
 * @param {Step[][]} chains
 * @returns {Generator<Element>}
 */
function* select(root, chains) {
  for (const child of root.children) {
    if (chains.some((steps) => endsChain(child, steps))) yield child;
    yield* select(child, chains);
  }
}

/** @param {Element} element @param {string} selector */
function matches(element, selector) {
  return parse(selector).some((steps) => endsChain(element, steps));
}

/**
 * Unlike a script's lookup, it makes nothing up.
 * @param {import('./node').Container} root
 * @param {string} selector
 */
const all = (root, selector) => [...select(root, parse(selector))];

module.exports = { all, endsChain, fits, matches, parse, select };
