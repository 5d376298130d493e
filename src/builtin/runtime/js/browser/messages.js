// MessageChannel and window.postMessage. Each message is a task.
'use strict';

const { api } = require('../core/native');
const { cloneAndTransfer, prepareTransfer, refusal } = require('../shared/clone');
const { defineHandlers, EventTarget } = require('../shared/event-target');
const { MessageEvent } = require('./events');
const { fire, native, nearestListener, timers } = require('./tasks');

/** @typedef {object[] | { transfer?: object[] }} Transfer */

/**
 * @param {unknown} value
 * @param {Transfer} [transfer]
 * @param {MessagePort} [sender]
 */
function messageOf(value, transfer, sender) {
  const items = [...((Array.isArray(transfer) ? transfer : transfer?.transfer) ?? [])];
  if (sender && items.includes(sender)) throw refusal(sender, 'sent through itself');
  const { data, moved } = cloneAndTransfer(value, items);
  return { data, ports: moved.filter((item) => item instanceof MessagePort) };
}

/** @type {(a: MessagePort, b: MessagePort) => void} */
let entangle;

let portsMade = 0;

class MessagePort extends EventTarget {
  #number = portsMade++;
  #received = 0;
  /** @type {MessagePort | undefined} */
  #peer;
  /**
   * What has arrived and not been delivered, each with its task once the port has been started.
   * @type {Map<object, number | undefined>}
   */
  #inbox = new Map();
  #isStarted = false;
  #isClosed = false;
  #isTransferred = false;

  static {
    entangle = (a, b) => {
      a.#peer = b;
      b.#peer = a;
    };
  }

  /** @param {object} message */
  #receive(message) {
    const deliver = () => {
      this.#inbox.delete(message);
      if (!this.#isClosed) fire(this, new MessageEvent('message', message));
    };
    const listener = nearestListener(this, 'message');
    const post = () =>
      native.postToPort('port.postMessage', deliver, listener, this.#number, ++this.#received);
    this.#inbox.set(message, this.#isStarted ? post() : undefined);
  }

  /** A new port takes this one's place in the channel, with its messages but not its listeners. */
  [prepareTransfer]() {
    if (this.#isTransferred) return undefined;
    const copy = new MessagePort();
    const handOver = () => {
      for (const [message, task] of this.#inbox) {
        if (task !== undefined) timers.cancel(task);
        copy.#receive(message);
      }
      this.#inbox.clear();
      if (this.#peer) entangle(copy, this.#peer);
      copy.#isClosed = this.#isClosed;
      this.#isClosed = this.#isTransferred = true;
    };
    return { copy, handOver };
  }

  /** @param {unknown} data @param {Transfer} [transfer] */
  postMessage(data, transfer) {
    const message = messageOf(data, transfer, this);
    if (this.#peer && !this.#isClosed) this.#peer.#receive(message);
  }

  start() {
    if (this.#isStarted) return;
    this.#isStarted = true;
    for (const message of this.#inbox.keys()) this.#receive(message);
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
 * @param {string | { targetOrigin?: string, transfer?: object[] }} [target]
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
