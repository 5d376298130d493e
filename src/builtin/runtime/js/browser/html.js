// innerHTML both ways, for markup that closes its own tags.
'use strict';

const { Element } = require('./element');
const { DocumentFragment } = require('./node');
const { Comment, Text } = require('./text');

const VOID_TAGS = new Set(
  'area base br col embed hr img input link meta source track wbr'.split(' '),
);
/** @type {Record<string, string>} */
const ENTITIES = { amp: '&', lt: '<', gt: '>', quot: '"', nbsp: '\u00a0', apos: "'" };
const TOKEN =
  /<!--(?<comment>.*?)-->|<(?<slash>\/?)(?<tag>[a-z][\w-]*)(?<attributes>(?:"[^"]*"|'[^']*'|[^"'>])*)>|.[^<]*/gis;
const ATTRIBUTE = /([^\s=/]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S*)))?/g;

/** @param {string} text */
function decode(text) {
  return text.replace(/&(?:#(\d{1,6}|x[\da-f]{1,5})|([a-z]+));/gi, (whole, number, name) => {
    if (number) return String.fromCodePoint(Number(`0${number}`));
    return Object.hasOwn(ENTITIES, name) ? ENTITIES[name] : whole;
  });
}

/** @param {string} text @param {RegExp} special */
function encode(text, special) {
  return text.replace(
    special,
    (found) => `&${Object.keys(ENTITIES).find((name) => ENTITIES[name] === found)};`,
  );
}

/** @param {string} tag @param {string} attributes */
function makeElement(tag, attributes) {
  const element = new Element(tag);
  for (const [, name, double, single, bare] of attributes.matchAll(ATTRIBUTE)) {
    element.setAttribute(name, decode(double ?? single ?? bare ?? ''));
  }
  return element;
}

/** @param {string} markup */
function parse(markup) {
  const fragment = new DocumentFragment();
  /**
   * The elements that have not been closed, innermost first.
   * @type {Element[]}
   */
  const open = [];
  for (const { 0: text, groups = {} } of markup.matchAll(TOKEN)) {
    const { comment, slash, tag, attributes } = groups;
    const parent = open[0] ?? fragment;
    if (slash) {
      open.splice(0, open.findIndex(({ localName }) => localName === tag.toLowerCase()) + 1);
    } else if (tag) {
      const element = parent.appendChild(makeElement(tag, attributes));
      if (!VOID_TAGS.has(element.localName)) open.unshift(element);
    } else if (comment !== undefined) {
      parent.append(new Comment(comment));
    } else if (parent.lastChild instanceof Text) {
      parent.lastChild.data += decode(text);
    } else {
      parent.append(decode(text));
    }
  }
  return fragment;
}

/** @param {Element} element */
function openingTag(element) {
  const attributes = element
    .getAttributeNames()
    .map((name) => ` ${name}="${encode(element.getAttribute(name) ?? '', /[&"<>\u00a0]/g)}"`);
  return `<${element.localName}${attributes.join('')}>`;
}

/** @param {import('./node').Node} node @returns {string} */
function serialize(node) {
  if (node instanceof Comment) return `<!--${node.data}-->`;
  if (!(node instanceof Element)) return encode(node.textContent, /[&<>\u00a0]/g);
  return (
    openingTag(node) +
    (VOID_TAGS.has(node.localName) ? '' : `${node.innerHTML}</${node.localName}>`)
  );
}

module.exports = { openingTag, parse, serialize };
