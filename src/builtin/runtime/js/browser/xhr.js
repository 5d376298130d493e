// XMLHttpRequest, on the simulated network. All of a response's events come in one task.
'use strict';

const { api, now } = require('../core/native');
const { S_ } = require('../core/stored');
const { defineMissing, unsupported } = require('../core/unsupported');
const { DOMException } = require('../shared/dom-exception');
const { Event } = require('../shared/event');
const { defineHandlers, dispatch, EventTarget } = require('../shared/event-target');
const { ProgressEvent } = require('./events');
const { answer } = require('./network');
const { fire, named, native, timers } = require('./tasks');

const STATES = { UNSENT: 0, OPENED: 1, HEADERS_RECEIVED: 2, LOADING: 3, DONE: 4 };

/** @typedef {(target: object, event: Event) => unknown} Send */

/** For what a call of the script's sets off, with no microtask in between. @type {Send} */
const sendNow = (target, event) => dispatch(target, event, { isTrusted: true });

class XMLHttpRequest extends EventTarget {
  readyState = STATES.UNSENT;
  status = 0;
  statusText = '';
  responseText = '';
  responseType = '';
  responseURL = '';
  timeout = 0;
  withCredentials = false;
  /** Replaced by open() and abort(), so a listener that calls either ends what is under way. */
  #request = { method: '', url: '', isAsync: true, isSent: false, task: -1, type: '' };

  get response() {
    if (this.responseType === '' || this.responseType === 'text') return this.responseText;
    if (this.responseType !== 'json')
      throw unsupported(S_('a responseType of {type}', { type: this.responseType }));
    try {
      return this.readyState === STATES.DONE ? JSON.parse(this.responseText) : null;
    } catch {
      return null;
    }
  }

  /** @param {number} state @param {Send} send */
  #enter(state, send) {
    this.readyState = state;
    send(this, new Event('readystatechange'));
  }

  /** @param {string} type @param {Send} send */
  #progress(type, send) {
    const loaded = this.responseText.length;
    send(this, new ProgressEvent(type, { lengthComputable: loaded > 0, loaded, total: loaded }));
  }

  /** @param {string} type @param {Send} send */
  #finish(type, send) {
    this.#request.isSent = false;
    this.#enter(STATES.DONE, send);
    this.#progress(type, send);
    this.#progress('loadend', send);
  }

  #forget() {
    if (this.#request.isSent) timers.cancel(this.#request.task);
    this.#request = { ...this.#request, isSent: false, type: '' };
    Object.assign(this, { status: 0, statusText: '', responseText: '', responseURL: '' });
  }

  /** @param {import('./network').Answer} answer @param {Send} send */
  #receive({ status, statusText, body, type }, send) {
    const request = Object.assign(this.#request, { type });
    if (!status) return this.#finish('error', send);
    Object.assign(this, { status, statusText, responseURL: request.url });
    if (request.isAsync) this.#enter(STATES.HEADERS_RECEIVED, send);
    if (request === this.#request) this.responseText = body;
    if (request === this.#request && request.isAsync) this.#enter(STATES.LOADING, send);
    if (request === this.#request && request.isAsync) this.#progress('progress', send);
    if (request === this.#request) this.#finish('load', send);
  }

  /** @param {unknown} method @param {unknown} url */
  open(method, url, isAsync = true) {
    this.#forget();
    Object.assign(this.#request, { method: `${method}`.toUpperCase(), url: `${url}`, isAsync });
    if (this.readyState !== STATES.OPENED) this.#enter(STATES.OPENED, sendNow);
  }

  send() {
    const request = this.#request;
    if (this.readyState !== STATES.OPENED || request.isSent) {
      const message =
        "Failed to execute 'send' on 'XMLHttpRequest': The object's state must be OPENED.";
      throw new DOMException(message, 'InvalidStateError');
    }
    const reply = answer(request.method, request.url);
    if (!request.isAsync) {
      for (const end = now() + reply.delayMs; now() < end;);
      if (!reply.status) throw new DOMException(`Failed to load '${request.url}'.`, 'NetworkError');
      return this.#receive(reply, sendNow);
    }
    const isTooSlow = this.timeout > 0 && this.timeout < reply.delayMs;
    const arrive = () => (isTooSlow ? this.#finish('timeout', fire) : this.#receive(reply, fire));
    const name = named(`${request.method} ${request.url}`);
    request.isSent = true;
    request.task = native.awaitReply(
      'xhr.send',
      arrive,
      name,
      isTooSlow ? this.timeout : reply.delayMs,
    );
    this.#progress('loadstart', sendNow);
  }

  abort() {
    const { isSent } = this.#request;
    this.#forget();
    if (isSent) this.#finish('abort', sendNow);
    if (this.readyState === STATES.DONE) this.readyState = STATES.UNSENT;
  }

  /** No server is there to read them. */
  setRequestHeader() {}

  /** @param {string} name */
  getResponseHeader(name) {
    return (name.toLowerCase() === 'content-type' && this.#request.type) || null;
  }

  getAllResponseHeaders() {
    return this.#request.type && `content-type: ${this.#request.type}\r\n`;
  }
}
Object.assign(XMLHttpRequest, STATES);
Object.assign(XMLHttpRequest.prototype, STATES);
XMLHttpRequest.prototype.send = api('xhr.send', XMLHttpRequest.prototype.send);
defineHandlers(
  XMLHttpRequest.prototype,
  'abort error load loadend loadstart progress readystatechange timeout'.split(' '),
);
defineMissing(XMLHttpRequest.prototype, 'xhr');

module.exports = { XMLHttpRequest };
