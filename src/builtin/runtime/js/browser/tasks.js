// The loop as the browser model sees it (browser.c), and events that the browser itself fires.
'use strict';

const { binding } = require('../core/native');
const { callbacksOf, dispatch, pathFrom } = require('../shared/event-target');

/**
 * Hands `run` to the loop and returns the task's id. The task is named after `namesake`.
 * @typedef {(api: string, run: () => void, namesake: unknown, delayMs?: number) => number} Submit
 */

/**
 * @typedef {object} BrowserNative
 * @property {Submit} postMessage
 * @property {(api: string, run: () => void, namesake: unknown, port: number, sequence: number) => number} postToPort
 * @property {Submit} postEvent
 * @property {Submit} queueMutations a microtask
 * @property {Submit} requestFrame
 * @property {Submit} requestIdle the delay is its timeout
 * @property {Submit} awaitInput what a person does after the delay
 * @property {Submit} postInput what a person has just done
 * @property {Submit} awaitReply a simulated answer, after the delay
 * @property {Submit} postReply
 * @property {Submit} postScript
 * @property {(timeMs: number) => void} expectInput has main.js's input() called at that time
 * @property {() => boolean} isTraced
 * @property {<T>(work: () => T) => T} asParser off the clock, and at no cost to what is traced of
 *   the script's
 * @property {() => void} invalidate has main.js's paint() called at the next frame
 * @property {(rows: string) => void} reportPaint
 * @property {(type: string, target: string, number: number, callback: unknown, isUsable: boolean)
 *   => void} reportListener
 * @property {(type: string, target: string, number: number) => void} reportListenerEnd
 * @property {(action: string, written: string, target: string) => void} reportInput
 * @property {(type: string, target: string, phase: number, listeners: number, isStopped?: boolean)
 *   => void} reportDispatch
 * @property {(text: string) => void} remark for the real stderr, if that is passed on, and no trace
 * @property {() => void} checkpoint runs the microtasks
 * @property {() => number} frameTime
 * @property {() => number} idleTimeLeft negative if the idle callback runs because of its timeout
 * @property {() => boolean} isParsing true during the script and its microtasks
 * @property {() => string[]} clicks the values of --click and --type
 */

const native = /** @type {BrowserNative} */ (binding('browser'));

const timers = /** @type {import('../core/bindings').Timers} */ (binding('timers'));

/**
 * Dispatches from a task of the browser's own. No script is below the listeners, so the stack is
 * empty after each one, and the microtasks run there.
 * @param {object} target
 * @param {import('../shared/event').Event} event
 */
function fire(target, event) {
  return dispatch(target, event, { isTrusted: true, afterListener: native.checkpoint });
}

/**
 * The listener nearest to `target` on an event's path, if there is one.
 * @param {object} target
 * @param {string} type
 */
function nearestListener(target, type) {
  return pathFrom(target, type).flatMap((step) => callbacksOf(step, type))[0];
}

/**
 * Stands in for a callback, so that a task with none of the script's goes by this name.
 * @param {string} name
 */
const named = (name) => Object.defineProperty(() => {}, 'name', { value: name });

module.exports = { fire, named, native, nearestListener, timers };
