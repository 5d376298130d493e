// The nodes that hold characters: text and comments.
'use strict';

const { recordChange } = require('./mutations');
const { Node, NODE_TYPES } = require('./node');

class CharacterData extends Node {
  #data;

  /** @param {unknown} data */
  constructor(data = '') {
    super();
    this.#data = `${data}`;
  }

  get data() {
    return this.#data;
  }
  set data(value) {
    recordChange({ type: 'characterData', target: this, oldValue: this.#data });
    this.#data = `${value ?? ''}`;
  }
  get nodeValue() {
    return this.data;
  }
  set nodeValue(value) {
    this.data = value;
  }
  get textContent() {
    return this.data;
  }
  set textContent(value) {
    this.data = value;
  }

  cloneNode() {
    return Reflect.construct(this.constructor, [this.data]);
  }
}

class Text extends CharacterData {
  nodeName = '#text';

  get nodeType() {
    return NODE_TYPES.TEXT_NODE;
  }
}

class Comment extends CharacterData {
  nodeName = '#comment';

  get nodeType() {
    return NODE_TYPES.COMMENT_NODE;
  }
}

module.exports = { Comment, Text };
