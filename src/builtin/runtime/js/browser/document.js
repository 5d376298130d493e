// The document, which starts out as an empty page.
'use strict';

const { defineHandlers, listenerAdded, parentTarget } = require('../lib/event-target');
const { Element } = require('./element');
const { HANDLED_TYPES } = require('./handlers');
const loading = require('./loading');
const { Container, DocumentFragment, NODE_TYPES } = require('./node');
const { Comment, Text } = require('./text');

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
    return require('./lookup').findById(`${id}`);
  }

  /** @param {string} tag */
  createElement(tag) {
    return new Element(`${tag}`);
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

module.exports = { Document, document: new Document() };
