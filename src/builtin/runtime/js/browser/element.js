// Elements. One class stands for every tag, and nothing has a size or a place.
'use strict';

const { api } = require('../core/native');
const { defineMissing } = require('../core/unsupported');
const { defineHandlers, dispatch } = require('../shared/event-target');
const { datasetOf, DOMTokenList, styleOf } = require('./attributes');
const { HANDLED_TYPES } = require('./handlers');
const { recordChange } = require('./mutations');
const { Container, DocumentFragment, NODE_TYPES } = require('./node');
const { forgetEntry, owner } = require('./owner');
const { native } = require('./tasks');

/**
 * Every element there has been, in the document or not.
 * @type {Element[]}
 */
const everyElement = [];

/** @param {Element} element @param {number} step */
function siblingElement(element, step) {
  const siblings = /** @type {Container | null} */ (element.parentNode)?.children ?? [];
  return siblings[siblings.indexOf(element) + step] ?? null;
}

/** How the events are sent that a script's call makes the browser fire. @type {import('./input').Send} */
const sendTrusted = (target, event) => dispatch(target, event, { isTrusted: true });

class Element extends Container {
  /** @type {Map<string, string>} */
  #attributes = new Map();
  /**
   * Made on first use.
   * @type {{ classList?: DOMTokenList, style?: object, dataset?: object }}
   */
  #views = {};
  /**
   * What has been entered, which starts out as the attributes say.
   * @type {{ value?: string, checked?: boolean }}
   */
  #entered = {};
  /** click() does nothing inside itself, though it does inside a person's click. */
  #isInClick = false;
  /** Changes to a <details> share one `toggle` event until that has been sent. */
  #owesToggle = false;

  /** @param {string} tag */
  constructor(tag) {
    super();
    this.localName = tag.toLowerCase();
    this.tagName = this.nodeName = tag.toUpperCase();
    if (this.localName === 'template') this.content = new DocumentFragment();
    if (this.localName === 'form')
      Object.setPrototypeOf(
        this,
        require('./forms').withControls(Object.create(Element.prototype), this),
      );
    everyElement.push(this);
  }

  get nodeType() {
    return NODE_TYPES.ELEMENT_NODE;
  }
  /** @returns {Element | null} */
  get previousElementSibling() {
    return siblingElement(this, -1);
  }
  /** @returns {Element | null} */
  get nextElementSibling() {
    return siblingElement(this, 1);
  }
  /** @returns {DOMTokenList} */
  get classList() {
    return (this.#views.classList ??= new DOMTokenList(this));
  }
  /** @returns {object} */
  get dataset() {
    return (this.#views.dataset ??= datasetOf(this));
  }
  /** @returns {object} */
  get style() {
    return (this.#views.style ??= styleOf(this));
  }
  set style(text) {
    this.setAttribute('style', text);
  }
  /** @returns {string} */
  get value() {
    if (this.#entered.value !== undefined) return this.#entered.value;
    if (this.localName === 'select') {
      const options = require('./selectors').all(this, 'option');
      return (options.find((each) => each.hasAttribute('selected')) ?? options[0])?.value ?? '';
    }
    if (this.matches('input[type=checkbox], input[type=radio]'))
      return this.getAttribute('value') ?? 'on';
    const isText = this.localName === 'textarea' || this.localName === 'option';
    return this.getAttribute('value') ?? (isText ? this.textContent : '');
  }
  set value(text) {
    native.invalidate();
    this.#entered.value = `${text ?? ''}`;
  }
  /** @returns {Element[] | undefined} */
  get elements() {
    const { controlsOf, withControls } = require('./forms');
    return this.localName === 'form' ? withControls(controlsOf(this), this) : undefined;
  }
  get checked() {
    return this.#entered.checked ?? this.hasAttribute('checked');
  }
  set checked(isChecked) {
    native.invalidate();
    this.#entered.checked = Boolean(isChecked);
    if (!isChecked || this.getAttribute('type') !== 'radio') return;
    for (const rival of require('./input').rivalsOf(this)) rival.checked = false;
  }
  get innerText() {
    return this.textContent;
  }
  set innerText(text) {
    this.textContent = text;
  }
  /** @returns {string} */
  get innerHTML() {
    return this.childNodes.map(owner.html().serialize).join('');
  }
  set innerHTML(markup) {
    this.replaceChildren(owner.html().parse(`${markup ?? ''}`, this));
  }
  /** @returns {string} */
  get outerHTML() {
    return owner.html().serialize(this);
  }

  /** @param {string} name */
  getAttribute(name) {
    return this.#attributes.get(name.toLowerCase()) ?? null;
  }

  getAttributeNames() {
    return [...this.#attributes.keys()];
  }

  /** @param {string} name */
  hasAttribute(name) {
    return this.getAttribute(name) !== null;
  }

  /** @param {string} name @param {unknown} value */
  setAttribute(name, value) {
    this.#change(name.toLowerCase(), `${value}`);
  }

  /** @param {string} name */
  removeAttribute(name) {
    if (this.hasAttribute(name)) this.#change(name.toLowerCase(), null);
  }

  /** @param {string} name */
  toggleAttribute(name, wanted = !this.hasAttribute(name)) {
    if (!wanted) this.removeAttribute(name);
    else if (!this.hasAttribute(name)) this.setAttribute(name, '');
    return Boolean(wanted);
  }

  /** @param {string} attributeName @param {string | null} value */
  #change(attributeName, value) {
    const isOpenState = this.localName === 'details' && attributeName === 'open';
    if (isOpenState && this.hasAttribute('open') === (value === null)) this.#queueToggle();
    recordChange({
      type: 'attributes',
      target: this,
      attributeName,
      oldValue: this.getAttribute(attributeName),
    });
    if (value === null) this.#attributes.delete(attributeName);
    else this.#attributes.set(attributeName, value);
    if (HANDLED_TYPES.some((type) => attributeName === `on${type}`)) {
      // As in a browser, the code is compiled only when the event comes.
      const handler = (/** @type {unknown} */ event) =>
        new Function('event', `${value}`).call(this, event);
      Reflect.set(this, attributeName, value === null ? null : handler);
    }
  }

  #queueToggle() {
    if (this.#owesToggle) return;
    this.#owesToggle = true;
    const { fire, native, nearestListener } = require('./tasks');
    const run = () => {
      this.#owesToggle = false;
      fire(this, new (require('../shared/event').Event)('toggle'));
    };
    native.postEvent('toggle', run, nearestListener(this, 'toggle'));
  }

  /** @param {string} where @param {string} markup */
  insertAdjacentHTML(where, markup) {
    const methods = {
      beforebegin: this.before,
      afterbegin: this.prepend,
      beforeend: this.append,
      afterend: this.after,
    };
    const context = /^(beforebegin|afterend)$/i.test(where) ? this.parentElement : this;
    Reflect.get(methods, where.toLowerCase()).call(this, owner.html().parse(`${markup}`, context));
  }

  /** @returns {Element} */
  cloneNode(deep = false) {
    const copy = new Element(this.localName);
    for (const [name, value] of this.#attributes) copy.setAttribute(name, value);
    if (deep)
      copy.append(...this.childNodes.map((/** @type {any} */ child) => child.cloneNode(true)));
    return copy;
  }

  /** @param {string} selector @returns {boolean} */
  matches(selector) {
    return require('./selectors').matches(this, selector);
  }

  /** @param {string} selector @returns {Element | null} */
  closest(selector) {
    return this.matches(selector) ? this : (this.parentElement?.closest(selector) ?? null);
  }

  /** Nothing has a place to scroll to. */
  scrollIntoView() {}

  getBoundingClientRect() {
    return { x: 0, y: 0, width: 0, height: 0, top: 0, right: 0, bottom: 0, left: 0 };
  }

  /** The caller is still on the stack, so no microtask runs between the listeners. */
  click() {
    if (this.#isInClick) return;
    this.#isInClick = true;
    require('./input').activate(this, (target, event) => dispatch(target, event, {}));
    this.#isInClick = false;
  }

  /** @param {import('../shared/event').Event} event @returns {boolean} */
  dispatchEvent(event) {
    if (event?.type !== 'click') return super.dispatchEvent(event);
    /** @type {import('./input').Send} */
    const send = (target, sent) =>
      sent === event ? super.dispatchEvent(sent) : dispatch(target, sent, {});
    require('./input').activate(this, send, event);
    return !event.defaultPrevented;
  }

  focus() {
    require('./input').moveFocus(this, sendTrusted);
  }

  blur() {
    if (this.ownerDocument.activeElement === this) require('./input').moveFocus(null, sendTrusted);
  }

  requestSubmit() {
    require('./input').submit(this, sendTrusted);
  }

  reset() {
    require('./input').reset(this, sendTrusted);
  }

  [forgetEntry]() {
    native.invalidate();
    this.#entered = {};
  }

  /** @returns {string} */
  [Symbol.for('nodejs.util.inspect.custom')]() {
    return owner.html().openingTag(this);
  }
}

/** @param {string} name @param {PropertyDescriptor & ThisType<Element>} accessors */
function defineAccessors(name, accessors) {
  Object.defineProperty(Element.prototype, name, { ...accessors, configurable: true });
}

for (const name of ['className', 'href', 'id', 'name', 'placeholder', 'src', 'title', 'type']) {
  const attribute = name === 'className' ? 'class' : name;
  defineAccessors(name, {
    get() {
      return this.getAttribute(attribute) ?? '';
    },
    set(value) {
      this.setAttribute(attribute, value);
    },
  });
}
for (const name of ['defer', 'disabled', 'hidden', 'open', 'required']) {
  defineAccessors(name, {
    get() {
      return this.hasAttribute(name);
    },
    set(value) {
      if (value) this.setAttribute(name, '');
      else this.removeAttribute(name);
    },
  });
}
for (const box of ['client', 'offset', 'scroll']) {
  for (const side of ['Height', 'Left', 'Top', 'Width'])
    Reflect.set(Element.prototype, box + side, 0);
}
defineHandlers(Element.prototype, HANDLED_TYPES);
defineMissing(Element.prototype, 'element');
Element.prototype.click = api('element.click', Element.prototype.click);
Element.prototype.dispatchEvent = api('dispatchEvent', Element.prototype.dispatchEvent);

module.exports = { Element, everyElement };
