// Numbers the messages between threads, and between a process and the one that forked it, so that a
// delivery can be matched with its sending. Nothing is added to a message: each end works out the
// channel's name for itself, and counts from the first message, whether or not it is traced yet.
'use strict';

const { executionAsyncResource } = require('node:async_hooks');
const { isProxy } = require('node:util').types;
const threads = require('node:worker_threads');
const { addon } = require('./addon.js');
const { apply, watch, wrap } = require('./wrap.js');

/**
 * One end of a two-way connection.
 * @typedef {object} End
 * @property {string} outward the channel that it sends on; empty once its count is in doubt
 * @property {string} inward
 * @property {number} sent
 * @property {number} received
 * @property {End} [peer] the other port of a MessageChannel that was made here
 */

const DISPATCH = Symbol.for('nodejs.internal.kHybridDispatch');
const ARRIVING_PORTS = Symbol.for('nodejs.internal.kCurrentlyReceivingPorts');

/** @type {WeakMap<object, End>} */
const ends = new WeakMap();

/** @type {(name: string, isNear: boolean) => {outward: string, inward: string}} */
const channelsOf = (name, isNear) => ({
  outward: name + (isNear ? '>' : '<'),
  inward: name + (isNear ? '<' : '>'),
});

/** @type {(name: string, isNear: boolean) => End} */
const newEnd = (name, isNear) => ({ ...channelsOf(name, isNear), sent: 0, received: 0 });

/** @type {(object: object, description: string) => any} */
function hidden(object, description) {
  const key = Object.getOwnPropertySymbols(object).find((key) => key.description === description);
  return key && Reflect.get(object, key);
}

/**
 * Reads a property without running any of the program's code.
 * @type {(value: any, key: string | number) => any}
 */
function peek(value, key) {
  if (typeof value !== 'object' || !value || isProxy(value)) return undefined;
  return Object.getOwnPropertyDescriptor(value, key)?.value;
}

/**
 * The event comes first, since the delivery may come before the call returns. A call that throws
 * has sent nothing, and leaves its number to the next.
 * @type {(end: End, original: Function, self: unknown, args: unknown[]) => unknown}
 */
function send(end, original, self, args) {
  if (end.outward) addon.noteSend(end.outward, end.sent + 1);
  const result = apply(original, self, args);
  end.sent++;
  return result;
}

/** @param {End} end */
function deliver(end) {
  addon.noteDelivery(end.inward, ++end.received);
}

/**
 * @param {unknown} list a transfer list
 * @returns {object[]}
 */
function portsIn(list) {
  const items = Array.from({ length: peek(list, 'length') ?? 0 }, (_, at) => peek(list, at));
  return items.filter((item) => !isProxy(item) && item instanceof threads.MessagePort);
}

/**
 * Whoever receives a port knows it only by the message that it came in, and counts from 0. So the
 * port that stays behind takes that name too, provided that the other was never used.
 * @type {(end: End, transfer: unknown) => void}
 */
function renameTransferred(end, transfer) {
  portsIn(peek(transfer, 'transfer') ?? transfer).forEach((port, at) => {
    const gone = ends.get(port);
    if (!gone?.peer || gone.sent || gone.received) return;
    Object.assign(gone.peer, channelsOf(`${end.outward}${end.sent}.${at}`, true));
  });
}

function watchPorts() {
  const { prototype } = threads.MessagePort;
  wrap(prototype, 'postMessage', (original, port, args) => {
    const end = ends.get(port);
    if (!end) return apply(original, port, args);
    const result = send(end, original, port, args);
    if (args[1]) renameTransferred(end, args[1]);
    return result;
  });
  wrap(prototype, DISPATCH, (original, port, args) => {
    const end = ends.get(port);
    // Of the callers, only a real delivery passes a third argument and leaves it undefined.
    if (end && args.length === 3 && !args[2] && args[1].startsWith('message')) {
      deliver(end);
      port[ARRIVING_PORTS]?.forEach((/** @type {object} */ came, /** @type {number} */ at) =>
        ends.set(came, newEnd(`${end.inward}${end.received}.${at}`, false)),
      );
    }
    return apply(original, port, args);
  });
  // Whether a poll finds a message is up to timing, so that is no link.
  watch(threads, 'receiveMessageOnPort', (_self, [port], result) => {
    const end = result && ends.get(port);
    if (end) end.received++;
  });
}

function watchChannels() {
  let count = 0;
  const value = new Proxy(threads.MessageChannel, {
    construct(target, args, newTarget) {
      const channel = Reflect.construct(target, args, newTarget);
      const name = `${process.pid}/${threads.threadId}:${++count}`;
      const [near, far] = [newEnd(name, true), newEnd(name, false)];
      [near.peer, far.peer] = [far, near];
      ends.set(channel.port1, near).set(channel.port2, far);
      return channel;
    },
  });
  if (Reflect.get(globalThis, 'MessageChannel') === threads.MessageChannel) {
    Reflect.set(globalThis, 'MessageChannel', value);
  }
  Object.defineProperty(value.prototype, 'constructor', { value });
  threads.MessageChannel = value;
}

/**
 * Node's own messages, such as those of `cluster`, overtake the program's, so they are not counted.
 * @param {unknown} message
 */
function isNodes(message) {
  const command = peek(message, 'cmd');
  return typeof command === 'string' && /^NODE_./s.test(command);
}

/**
 * Tells a real 'message' event from one that the program emits. Node gives each message a tick, and
 * keeps those that found no listener in a list, to emit them when there is one.
 * @param {any} target a child, or `process`
 * @returns {(message: unknown) => boolean}
 */
function recogniseArrivals(target) {
  const { channel } = target;
  /** @type {WeakSet<object>} */
  const used = new WeakSet();
  let [kept, next] = [/** @type {unknown[][] | undefined} */ (undefined), 0];
  return (message) => {
    let carrier = /** @type {any} */ (executionAsyncResource()).args;
    const isKept = carrier?.[0] !== 'message';
    if (isKept) {
      const list = hidden(channel, 'kPendingMessages');
      if (list !== kept) [kept, next] = [list, 0];
      carrier = kept?.[next];
    }
    if (!carrier || !Object.is(carrier[1], message) || used.has(carrier)) return false;
    used.add(carrier);
    if (isKept) next++;
    return true;
  };
}

/**
 * @param {any} target a child, or `process`
 * @param {number | undefined} pid the child's
 */
function watchIpc(target, pid) {
  if (!target.channel || !pid) return;
  const end = newEnd(String(pid), target !== process);
  // Under --watch, Node has reported the probe's own files on this channel already.
  if (target === process && process.env.WATCH_REPORT_DEPENDENCIES) end.outward = '';
  const isArrival = recogniseArrivals(target);
  wrap(target, 'send', (original, self, args) =>
    isNodes(args[0]) ? apply(original, self, args) : send(end, original, self, args),
  );
  wrap(target, 'emit', (original, self, args) => {
    if (args[0] === 'message' && isArrival(args[1])) deliver(end);
    // A message whose handle did not get through may be dropped.
    else if (args[0] === 'internalMessage' && args[1]?.cmd === 'NODE_HANDLE_NACK') end.outward = '';
    return apply(original, self, args);
  });
}

/**
 * What a new worker needs to know of the ports in its `workerData`. This travels in the same
 * message as they do, so it arrives holding the very ports that the program gets.
 * @param {unknown} options the worker's
 */
function describePorts(options) {
  return portsIn(peek(options, 'transferList')).map((port) => [port, ends.get(port)]);
}

/** @param {import('node:worker_threads').Worker} worker */
function watchWorkerPort(worker) {
  const port = hidden(worker, 'kPublicPort');
  if (port) ends.set(port, newEnd(`${process.pid}/${worker.threadId}`, true));
}

/** @param {[object, End | undefined][]} given what describePorts() said in the parent */
function watchMessages(given = []) {
  watchPorts();
  watchChannels();
  for (const [port, end] of given) if (end) ends.set(port, end);
  const { parentPort, threadId } = threads;
  if (parentPort) ends.set(parentPort, newEnd(`${process.pid}/${threadId}`, false));
  else watchIpc(process, process.pid);
}

module.exports = { describePorts, watchIpc, watchMessages, watchWorkerPort };
