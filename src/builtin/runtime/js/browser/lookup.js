// Finding elements. A pasted snippet comes without its markup, so an element that it looks up and
// never made is taken to have been in the page, and is made up on the spot. Not so in a real page.
'use strict';

const { Element, everyElement } = require('./element');
const { unobserved } = require('./mutations');
const { document } = require('./owner').owner;
const { fits, parse, select } = require('./selectors');

/** @typedef {import('./node').Container} Container */
/** @typedef {import('./selectors').Step} Step */

/** Names that say how elements nest, from the outermost in. */
const NESTING_WORDS = [
  /grand.?parent/i,
  /outer|parent|container|wrapper/i,
  /middle/i,
  /inner|(?<!grand.?)child/i,
  /grand.?child/i,
];

/**
 * Names that give away a tag with behaviour of its own.
 * @type {[RegExp, string][]}
 */
const TAG_WORDS = [
  [/btn|button/i, 'button'],
  [/input/i, 'input'],
  [/(^|[- _])form$|Form$/, 'form'],
];

/**
 * The elements that were made up, each with its rank in NESTING_WORDS or -1.
 * @type {Map<Container, number>}
 */
const madeUp = new Map();

/** @param {Step} step */
function wordsOf({ classes, attributes }) {
  return [...classes, ...attributes.map(([, value]) => value)].join(' ');
}

/**
 * Puts a made-up element in the body, nested with the others as their names suggest.
 * @param {Element} element
 * @param {number} rank
 */
function placeByRank(element, rank) {
  const ranked = [...madeUp].filter(([other, its]) => its >= 0 && other.isConnected && rank >= 0);
  const outer = ranked.filter(([, its]) => its < rank).sort((a, b) => a[1] - b[1]);
  const parent = outer.at(-1)?.[0] ?? document.body;
  parent.append(element);
  for (const [other, its] of ranked) {
    if (its > rank && other.parentNode === parent) element.append(other);
  }
}

/** @param {Container} parent @param {Step} step */
function makeUp(parent, step) {
  const words = wordsOf(step);
  const rank = NESTING_WORDS.findIndex((pattern) => pattern.test(words));
  const element = new Element(
    step.tag ?? TAG_WORDS.find(([word]) => word.test(words))?.[1] ?? 'div',
  );
  for (const [name, value] of step.attributes) element.setAttribute(name, value ?? '');
  element.classList.add(...step.classes);
  unobserved(() => (parent === document ? placeByRank(element, rank) : parent.append(element)));
  madeUp.set(element, rank);
  return element;
}

/**
 * Makes up what `steps` describe below `root`, unless the script built `root` or has had such an
 * element: then it is asking whether one is there, and the answer is no.
 * @param {Container} root
 * @param {Step[]} steps
 */
function supply(root, steps) {
  const isMarkup = root === document || root === document.body || madeUp.has(root);
  if (require('../core/files').main().isPage) return null;
  const last = steps[steps.length - 1];
  const isKnown = everyElement.some(
    (each) => fits(each, last) && !(madeUp.has(each) && each.isConnected),
  );
  if (!isMarkup || isKnown || steps.some(({ states }) => states.length > 0)) return null;
  let found = root;
  for (const step of steps) found = select(found, [[step]]).next().value ?? makeUp(found, step);
  return /** @type {Element} */ (found);
}

/**
 * @param {Container} root
 * @param {Step[][]} chains
 * @returns {Element | null}
 */
function firstOf(root, chains) {
  return select(root, chains).next().value ?? supply(root, chains[0]);
}

/** @param {Container} root @param {string} selector */
function findOne(root, selector) {
  return firstOf(root, parse(selector));
}

/** @param {string} id */
function findById(id) {
  return firstOf(document, [
    [{ isChild: false, classes: [], attributes: [['id', id]], states: [] }],
  ]);
}

/**
 * An empty list is a fair answer, so one element is made up only for a script that has built none.
 * @param {Container} root
 * @param {string} selector
 */
function findAll(root, selector) {
  const chains = parse(selector);
  const { documentElement, head, body } = document;
  const isGiven = (/** @type {Element} */ each) =>
    madeUp.has(each) || [documentElement, head, body].includes(each);
  if (root === document && everyElement.every(isGiven)) firstOf(root, chains);
  return [...select(root, chains)];
}

module.exports = { findAll, findById, findOne };
