// From markup to nodes, with the parser of markup.c, and back.
'use strict';

const { offClock } = require('../core/library');
const { binding } = require('../core/native');
const { Element } = require('./element');
const { DocumentFragment } = require('./node');
const { Comment, Text } = require('./text');

/** @typedef {import('./node').Node} Node */
/** @typedef {{ line: number, column: number }} Place */

/**
 * A node as the parser lists it, in the order of the text. The first is <html>, at depth 0.
 * @typedef {object} Parts
 * @property {number} depth
 * @property {string} [tag]
 * @property {(Place & { name: string, value: string })[]} [attributes] placed at their values
 * @property {string} [text]
 * @property {string} [comment]
 */
/** @typedef {Parts & Place} Parsed */

const native = /** @type {{ parse(text: string, contextTag?: string): Parsed[] }} */ (
  binding('markup')
);

const VOID_TAGS = new Set(
  'area base br col embed hr img input link meta source track wbr'.split(' '),
);
/** @type {Record<string, string>} */
const ENTITIES = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', '\u00a0': '&nbsp;' };

/** @param {string} text @param {RegExp} special */
const encode = (text, special) => text.replace(special, (found) => ENTITIES[found]);

/** @param {Parsed} parsed */
function makeNode({ tag, attributes = [], text, comment }) {
  if (tag === undefined) return comment === undefined ? new Text(text) : new Comment(comment);
  const element = new Element(tag);
  for (const { name, value } of attributes) element.setAttribute(name, value);
  return element;
}

/**
 * Makes the nodes below `root`, which stands for <html>, but puts none in its parent yet.
 * @param {Parsed[]} list
 * @param {Node} root
 */
function makeNodes(list, root) {
  const open = [root];
  return list.slice(1).map((parsed) => {
    const node = makeNode(parsed);
    open[parsed.depth] = (node instanceof Element && node.content) || node;
    return { parsed, node, parent: open[parsed.depth - 1] };
  });
}

/** @param {string} markup @param {Element | null} context the element that it is to go in */
function parse(markup, context) {
  return offClock(() => {
    const fragment = new DocumentFragment();
    const list = native.parse(markup, context?.localName ?? 'body');
    for (const { node, parent } of makeNodes(list, fragment)) parent.appendChild(node);
    return fragment;
  });
}

/** @param {string} markup */
const parsePage = (markup) => native.parse(markup);

/** @param {Element} element */
function openingTag(element) {
  const attributes = element
    .getAttributeNames()
    .map((name) => ` ${name}="${encode(element.getAttribute(name) ?? '', /[&"<>\u00a0]/g)}"`);
  return `<${element.localName}${attributes.join('')}>`;
}

/** @param {Node} node @returns {string} */
function serialize(node) {
  if (node instanceof Comment) return `<!--${node.data}-->`;
  const isRaw = /^(script|style)$/.test(node.parentElement?.localName ?? '');
  if (isRaw) return node.textContent;
  if (!(node instanceof Element)) return encode(node.textContent, /[&<>\u00a0]/g);
  return (
    openingTag(node) +
    (VOID_TAGS.has(node.localName) ? '' : `${node.innerHTML}</${node.localName}>`)
  );
}

module.exports = { makeNodes, openingTag, parse, parsePage, serialize };
