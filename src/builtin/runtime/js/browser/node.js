// The tree of a document: nodes, and what it means to insert and remove them.
'use strict';

const { EventTarget, parentTarget } = require('../shared/event-target');
const { noteRemoval, recordChange } = require('./mutations');
const { owner } = require('./owner');

const NODE_TYPES = {
  ELEMENT_NODE: 1,
  TEXT_NODE: 3,
  COMMENT_NODE: 8,
  DOCUMENT_NODE: 9,
  DOCUMENT_FRAGMENT_NODE: 11,
};

/** @typedef {import('./element').Element} Element */

/** @param {unknown} text @returns {Node} */
function textNode(text) {
  return new owner.Text(text);
}

/** @param {string} message @param {string} name */
function domError(message, name) {
  return new (require('../shared/dom-exception').DOMException)(message, name);
}

/**
 * Every change to the tree: `count` children from `index` on give way to `nodes`, which have no
 * parent.
 * @type {(parent: Node, index: number, count: number, nodes: Node[]) => void}
 */
let splice;

class Node extends EventTarget {
  /** @type {Node | null} */
  #parent = null;
  /** @type {Node[]} */
  #children = [];

  static {
    splice = (parent, index, count, addedNodes) => {
      const children = parent.#children;
      const previousSibling = children[index - 1] ?? null;
      const nextSibling = children[index + count] ?? null;
      const removedNodes = children.splice(index, count, ...addedNodes);
      for (const node of removedNodes) node.#parent = null;
      for (const node of addedNodes) node.#parent = parent;
      if (addedNodes.length + removedNodes.length === 0) return;
      recordChange({
        type: 'childList',
        target: parent,
        addedNodes,
        removedNodes,
        previousSibling,
        nextSibling,
      });
      noteRemoval(parent, removedNodes);
      owner.afterInsertion?.();
    };
  }

  get nodeType() {
    return 0;
  }
  get parentNode() {
    return this.#parent;
  }
  /** @returns {Element | null} */
  get parentElement() {
    return isElement(this.#parent) ? this.#parent : null;
  }
  get childNodes() {
    return this.#children;
  }
  get firstChild() {
    return this.#children[0] ?? null;
  }
  /** @returns {Node | null} */
  get lastChild() {
    return this.#children.at(-1) ?? null;
  }
  /** @returns {Node | null} */
  get previousSibling() {
    return this.#parent?.childNodes[indexOf(this) - 1] ?? null;
  }
  /** @returns {Node | null} */
  get nextSibling() {
    return this.#parent?.childNodes[indexOf(this) + 1] ?? null;
  }
  /** @returns {import('./document').Document} */
  get ownerDocument() {
    return owner.document;
  }
  /** @returns {boolean} */
  get isConnected() {
    return this.ownerDocument.contains(this);
  }
  /** @returns {string} */
  get textContent() {
    return this.#children
      .map((child) => (child.nodeType === NODE_TYPES.COMMENT_NODE ? '' : child.textContent))
      .join('');
  }
  set textContent(value) {
    const text = `${value ?? ''}`;
    splice(this, 0, this.#children.length, text ? [textNode(text)] : []);
  }
  get [Symbol.toStringTag]() {
    return this.constructor.name;
  }

  /** @param {string} _type @returns {object | null} */
  [parentTarget](_type) {
    return this.#parent;
  }

  hasChildNodes() {
    return this.#children.length > 0;
  }

  /** @param {Node | null} other */
  contains(other) {
    while (other && other !== this) other = other.#parent;
    return other === this;
  }

  /** @template {Node} N @param {N} node */
  appendChild(node) {
    return this.insertBefore(node, null);
  }

  /**
   * @template {Node} N
   * @param {N} node
   * @param {Node | null} next
   */
  insertBefore(node, next) {
    if (!(node instanceof Node)) throw new TypeError("parameter 1 is not of type 'Node'.");
    if (next) this.#checkChild(next);
    insert(this, [node], next);
    return node;
  }

  /** @param {Node} child */
  removeChild(child) {
    this.#checkChild(child);
    child.remove();
    return child;
  }

  /** @param {Node} node @param {Node} child */
  replaceChild(node, child) {
    this.#checkChild(child);
    child.replaceWith(node);
    return child;
  }

  remove() {
    if (this.#parent) splice(this.#parent, indexOf(this), 1, []);
  }

  /** @param {unknown[]} items */
  before(...items) {
    if (this.#parent) insert(this.#parent, items, this);
  }

  /** @param {unknown[]} items */
  after(...items) {
    if (this.#parent) insert(this.#parent, items, this.nextSibling);
  }

  /** @param {unknown[]} items */
  replaceWith(...items) {
    const parent = this.#parent;
    if (!parent) return;
    if (items.includes(this)) insert(parent, items, this);
    else {
      const nodes = detach(parent, items);
      splice(parent, indexOf(this), 1, nodes);
    }
  }

  /** @param {Node} child */
  #checkChild(child) {
    if (child?.parentNode !== this)
      throw domError('The node is not a child of this node.', 'NotFoundError');
  }
}
Object.assign(Node, NODE_TYPES);

/** @param {Node | null} node @returns {node is Element} */
function isElement(node) {
  return node?.nodeType === NODE_TYPES.ELEMENT_NODE;
}

/** @param {Node} node */
function indexOf(node) {
  return node.parentNode?.childNodes.indexOf(node) ?? -1;
}

/**
 * Takes `items` from where they are, ready to go into `parent`. A fragment stands for its children,
 * and what is no node for its text.
 * @param {Node} parent
 * @param {unknown[]} items
 * @returns {Node[]}
 */
function detach(parent, items) {
  if (items.some((item) => item instanceof Node && item.contains(parent))) {
    throw domError('The new child element contains the parent.', 'HierarchyRequestError');
  }
  return [...new Set(items.map((item) => (item instanceof Node ? item : textNode(item))))].flatMap(
    (node) => {
      const nodes = node instanceof DocumentFragment ? [...node.childNodes] : [node];
      if (node instanceof DocumentFragment) splice(node, 0, nodes.length, []);
      else node.remove();
      return nodes;
    },
  );
}

/**
 * @param {Node} parent
 * @param {unknown[]} items
 * @param {Node | null} next
 */
function insert(parent, items, next) {
  while (next && items.includes(next)) next = next.nextSibling;
  const nodes = detach(parent, items);
  splice(parent, next ? indexOf(next) : parent.childNodes.length, 0, nodes);
}

/** What elements, fragments and the document share. */
class Container extends Node {
  get children() {
    return this.childNodes.filter(isElement);
  }
  get childElementCount() {
    return this.children.length;
  }
  get firstElementChild() {
    return this.children[0] ?? null;
  }
  /** @returns {Element | null} */
  get lastElementChild() {
    return this.children.at(-1) ?? null;
  }

  /** @param {unknown[]} items */
  append(...items) {
    insert(this, items, null);
  }

  /** @param {unknown[]} items */
  prepend(...items) {
    insert(this, items, this.firstChild);
  }

  /** @param {unknown[]} items */
  replaceChildren(...items) {
    const nodes = detach(this, items);
    splice(this, 0, this.childNodes.length, nodes);
  }

  /** @param {string} selector @returns {Element | null} */
  querySelector(selector) {
    return owner.lookup().findOne(this, `${selector}`);
  }

  /** @param {string} selector @returns {Element[]} */
  querySelectorAll(selector) {
    return owner.lookup().findAll(this, `${selector}`);
  }

  /** @param {string} name */
  getElementsByTagName(name) {
    return this.querySelectorAll(name);
  }

  /** @param {string} names */
  getElementsByClassName(names) {
    return this.querySelectorAll(names.trim().replace(/^|\s+/g, '.'));
  }
}

class DocumentFragment extends Container {
  nodeName = '#document-fragment';

  get nodeType() {
    return NODE_TYPES.DOCUMENT_FRAGMENT_NODE;
  }

  cloneNode(deep = false) {
    const copy = new DocumentFragment();
    if (deep)
      copy.append(...this.childNodes.map((/** @type {any} */ child) => child.cloneNode(true)));
    return copy;
  }
}

module.exports = { Container, DocumentFragment, Node, NODE_TYPES };
