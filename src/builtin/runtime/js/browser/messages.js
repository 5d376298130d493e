// MessageChannel and window.postMessage. Each message is a task.
'use strict';

const { api } = require('../core/native');
const { structuredClone } = require('../shared/clone');
const { defineHandlers, EventTarget } = require('../shared/event-target');
const { MessageEvent } = require('./events');
const { fire, native, nearestListener } = require('./tasks');

/** @typedef {unknown[] | { transfer?: unknown[] }} Transfer */

/**
 * There is only one window, so a port that is transferred is simply handed over.
 * @param {unknown} data
 * @param {Transfer} [transfer]
 */
function messageOf(data, transfer) {
  const items = (Array.isArray(transfer) ? transfer : transfer?.transfer) ?? [];
  return {
    data: structuredClone(data),
    ports: items.filter((item) => item instanceof MessagePort),
  };
}

/** @type {(a: MessagePort, b: MessagePort) => void} */
let entangle;

let portsMade = 0;

class MessagePort extends EventTarget {
  #number = portsMade++;
  /** @type {MessagePort | undefined} */
  #peer;
  /**
   * What arrived before start(); null once that has been called.
   * @type {object[] | null}
   */
  #held = [];
  #isClosed = false;

  static {
    entangle = (a, b) => {
      a.#peer = b;
      b.#peer = a;
    };
  }

  /** @param {object} message */
  #receive(message) {
    const deliver = () => this.#isClosed || fire(this, new MessageEvent('message', message));
    if (this.#held) this.#held.push(message);
    else
      native.postToPort(
        'port.postMessage',
        deliver,
        nearestListener(this, 'message'),
        this.#number,
      );
  }

  /** @param {unknown} data @param {Transfer} [transfer] */
  postMessage(data, transfer) {
    const message = messageOf(data, transfer);
    if (this.#peer && !this.#isClosed) this.#peer.#receive(message);
  }

  start() {
    const held = this.#held ?? [];
    this.#held = null;
    for (const message of held) this.#receive(message);
  }

  close() {
    this.#isClosed = true;
  }
}
MessagePort.prototype.postMessage = api('port.postMessage', MessagePort.prototype.postMessage);
// Setting onmessage starts a port; addEventListener does not.
defineHandlers(MessagePort.prototype, ['message'], (port) => port.start());

class MessageChannel {
  port1 = new MessagePort();
  port2 = new MessagePort();

  constructor() {
    entangle(this.port1, this.port2);
  }
}

/**
 * The page has no origin, so a message for a particular one reaches nobody.
 * @param {unknown} data
 * @param {string | { targetOrigin?: string, transfer?: unknown[] }} [target]
 * @param {Transfer} [transfer]
 */
function postMessage(data, target = {}, transfer = undefined) {
  const options = typeof target === 'string' ? { targetOrigin: target } : target;
  const message = { ...messageOf(data, transfer ?? options), origin: 'null', source: globalThis };
  if (!['*', '/'].includes(options.targetOrigin ?? '/')) return;
  const deliver = () => fire(globalThis, new MessageEvent('message', message));
  native.postMessage('postMessage', deliver, nearestListener(globalThis, 'message'));
}

module.exports = { MessageChannel, MessagePort, postMessage: api('postMessage', postMessage) };
