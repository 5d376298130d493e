// Tells the trace which listeners wait on the window, the document and its elements.
'use strict';

const { classesOf } = require('./attributes');
const { owner } = require('./owner');
const { native } = require('./tasks');

/** @typedef {{ callback: unknown, handler?: unknown, isRemoved?: boolean }} Listener */

/** What clicking and typing can set off. */
const USABLE =
  /^(blur|change|click|focus(in|out)?|input|key(down|press|up)|(mouse|pointer)(down|up)|submit|toggle)$/;
/** The page's own events, which are tasks in their own right once they come. */
const UNLISTED =
  /^(DOMContentLoaded|error|load|message|readystatechange|rejectionhandled|unhandledrejection)$/;

/**
 * With its number in the trace, or 0 while its element is out of the document.
 * @type {Map<Listener, { target: any, type: string, number: number }>}
 */
const known = new Map();
let reportedCount = 0;

/**
 * As a person would call it: "button#save", "li.done", "window".
 * @param {any} target
 */
function labelOf(target) {
  if (target === globalThis) return 'window';
  if (!target.localName) return target.nodeName.slice(1);
  const id = target.getAttribute('id');
  return id
    ? `${target.localName}#${id}`
    : [target.localName, ...classesOf(target).slice(0, 1)].join('.');
}

/** @param {Listener} listener @param {boolean} waits */
function report(listener, waits) {
  const entry = known.get(listener);
  if (!entry || waits === entry.number > 0 || !native.isTraced()) return;
  const { target, type, number } = entry;
  entry.number = waits ? ++reportedCount : 0;
  if (!waits) return native.reportListenerEnd(type, labelOf(target), number);
  const callback = listener.handler ?? listener.callback;
  native.reportListener(type, labelOf(target), entry.number, callback, USABLE.test(type));
}

/** @param {object} target @param {string} type @param {Listener} listener */
function note(target, type, listener) {
  const isOnPage = target === globalThis || (owner.Node && target instanceof owner.Node);
  if (!isOnPage || UNLISTED.test(type)) return;
  report(listener, false);
  if (listener.isRemoved) known.delete(listener);
  else known.set(listener, { target, type, number: 0 });
  report(listener, true);
}

/** @param {any} target */
const isReachable = (target) => target === globalThis || target.isConnected;

/** Nobody can click what has left the document. */
function review() {
  for (const [listener, { target }] of known) report(listener, isReachable(target));
}

/** For a run in which nobody clicked or typed. */
function remarkOnWaiting() {
  const waiting = [...known.values()].filter(
    ({ target, type }) => USABLE.test(type) && isReachable(target),
  );
  if (waiting.length === 0) return;
  const [{ target, type }] = waiting;
  const id = target.getAttribute?.('id') ?? (target.localName ? labelOf(target) : 'body');
  const option = /^(input|key)/.test(type)
    ? `--type ${id}=TEXT`
    : `--click ${type === 'submit' ? 'button' : id}`;
  const others = waiting.length > 1 ? `, and for ${waiting.length - 1} more` : '';
  native.remark(
    `loopscope: the page still listens for ${type} on ${labelOf(target)}${others}; try: ${option}\n`,
  );
}

module.exports = { labelOf, note, remarkOnWaiting, review };
