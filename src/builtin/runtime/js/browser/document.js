// The document, which starts out as an empty page.
'use strict';

const { defineMissing } = require('../core/unsupported');
const { defineHandlers, listenerAdded, parentTarget } = require('../shared/event-target');
const { Element } = require('./element');
const { HANDLED_TYPES } = require('./handlers');
const loading = require('./loading');
const { Container, DocumentFragment, Node, NODE_TYPES } = require('./node');
const { owner } = require('./owner');
const { refuseProperties } = require('./refused');
const { Comment, Text } = require('./text');

/** @param {string} id @returns {Element | null} */
const findById = (id) => require('./lookup').findById(id);

class Document extends Container {
  nodeName = '#document';
  title = '';
  hidden = false;
  visibilityState = 'visible';
  documentElement = this.appendChild(new Element('html'));
  head = this.documentElement.appendChild(new Element('head'));
  body = this.documentElement.appendChild(new Element('body'));

  get nodeType() {
    return NODE_TYPES.DOCUMENT_NODE;
  }
  get readyState() {
    return loading.readyState();
  }
  /** @returns {Element} */
  get activeElement() {
    return require('./input').focusedElement() ?? this.body;
  }

  /** @param {string} type */
  [parentTarget](type) {
    return type === 'load' ? null : globalThis;
  }

  /** @param {string} type */
  [listenerAdded](type) {
    loading.noteListener(type);
  }

  /** @param {string} id @returns {Element | null} */
  getElementById(id) {
    return findById(`${id}`);
  }

  /** @param {string} tag */
  createElement(tag) {
    const element = new Element(`${tag}`);
    if (element.localName === 'script') require('./scripts').runOnceInserted(element);
    return element;
  }

  /** @param {unknown[]} pieces */
  write(...pieces) {
    const markup = pieces.join('');
    const parent = owner.insertionPoint ?? (loading.readyState() === 'loading' && this.body);
    // Once the page has been read, writing starts a new one.
    if (parent) parent.append(owner.html().parse(markup, parent));
    else this.body.innerHTML = markup;
  }

  /** @param {unknown[]} pieces */
  writeln(...pieces) {
    this.write(...pieces, '\n');
  }

  /** @param {unknown} text */
  createTextNode(text) {
    return new Text(text);
  }

  /** @param {unknown} text */
  createComment(text) {
    return new Comment(text);
  }

  createDocumentFragment() {
    return new DocumentFragment();
  }

  [Symbol.for('nodejs.util.inspect.custom')]() {
    return this.nodeName;
  }
}
defineHandlers(Document.prototype, [...HANDLED_TYPES, 'readystatechange']);
defineMissing(Document.prototype, 'document');
refuseProperties(Container.prototype);

const document = new Document();
owner.document = document;
owner.Node = Node;
owner.Text = Text;
owner.lookup = () => require('./lookup');
owner.html = () => require('./html');

module.exports = { Comment, Document, document, DocumentFragment, Element, findById, Node, Text };
