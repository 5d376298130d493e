// Of CSS, only whether an element is hidden: by its attribute, its style, or a plain rule of the
// page's style sheets.
'use strict';

const files = require('../core/files');
const { findLocal } = require('./network');
const { all, endsChain, parse } = require('./selectors');

/** @typedef {import('./element').Element} Element */
/** @typedef {import('./selectors').Step} Step */
/** @typedef {{ steps: Step[], property: string, hides: boolean, weight: number }} Rule */

const DECLARATION = /(?:^|;)\s*(display|visibility)\s*:\s*([\w-]+)\s*(!important)?/g;
const WEIGHTS = { tag: 1, class: 2 ** 8, id: 2 ** 16, inline: 2 ** 24, important: 2 ** 25 };

/** By a sheet's text, or its URL. @type {Map<string, Rule[]>} */
const parsed = new Map();

/** @param {string} block @param {Step[]} steps @param {number} weight @returns {Rule[]} */
function rulesOfBlock(block, steps, weight) {
  return Array.from(block.matchAll(DECLARATION), ([, property, value, important]) => ({
    steps,
    property,
    hides: value === 'none' || value === 'hidden',
    weight: weight + (important ? WEIGHTS.important : 0),
  }));
}

/** @param {Step} step */
function weightOf({ tag, classes, attributes, states }) {
  const ids = attributes.filter(([name]) => name === 'id').length;
  const others = classes.length + states.length + attributes.length - ids;
  return ids * WEIGHTS.id + others * WEIGHTS.class + (tag ? WEIGHTS.tag : 0);
}

/** Rules inside @media and its kin are left out, as are selectors that the model lacks. @param {string} text */
function rulesOfSheet(text) {
  const plain = text
    .replace(/\/\*.*?\*\//gs, '')
    .replace(/@[^{;]*(;|\{([^{}]|\{[^{}]*\})*\})/g, '');
  return [...plain.matchAll(/([^{}]+)\{([^{}]*)\}/g)].flatMap(([, selectors, block]) =>
    selectors.split(',').flatMap((selector) => {
      const steps = parse(selector, true)[0];
      return steps
        ? rulesOfBlock(
            block,
            steps,
            steps.reduce((sum, step) => sum + weightOf(step), 0),
          )
        : [];
    }),
  );
}

/** @param {Element} sheet a <style> or a <link> */
function rulesOf(sheet) {
  const url = sheet.getAttribute('href');
  const key = url ?? sheet.textContent;
  if (!parsed.has(key)) {
    const path = url && findLocal(url);
    parsed.set(key, rulesOfSheet(path ? files.read(path).text : sheet.textContent));
  }
  return parsed.get(key) ?? [];
}

/**
 * Gives the test for whether an element is hidden, as the document now stands.
 * @param {import('./node').Container} document
 */
exports.readHiding = function (document) {
  const rules = all(document, 'style, link[rel=stylesheet]').flatMap(rulesOf);
  return (/** @type {Element} */ element) => {
    const hidden = new Map([['display', element.hasAttribute('hidden')]]);
    const own = rulesOfBlock(element.getAttribute('style') ?? '', [], WEIGHTS.inline);
    const fitting = [...rules.filter(({ steps }) => endsChain(element, steps)), ...own];
    for (const { property, hides } of fitting.sort((a, b) => a.weight - b.weight))
      hidden.set(property, hides);
    return [...hidden.values()].includes(true);
  };
};
