// The two tasks that end a page's loading. They are posted only if something listens, so that a
// script that never asks does not see them in its trace.
'use strict';

const { Event } = require('../shared/event');
const { fire, native, nearestListener } = require('./tasks');

const TYPES = ['readystatechange', 'DOMContentLoaded', 'load'];

let isWanted = false;
/**
 * Set when the script ends. A page that has not touched its document has none yet.
 * @type {() => object}
 */
let theDocument;
let hasScriptEnded = false;
/**
 * Set once the tasks are posted.
 * @type {string | undefined}
 */
let state;

/**
 * @param {string} type
 * @param {object} target
 * @param {string} newState
 */
function postStage(type, target, newState) {
  function run() {
    state = newState;
    fire(theDocument(), new Event('readystatechange'));
    fire(target, new Event(type, { bubbles: target !== globalThis }));
  }
  native.postEvent(type, run, nearestListener(target, type));
}

function postIfDue() {
  if (!isWanted || !hasScriptEnded || state) return;
  state = 'loading';
  postStage('DOMContentLoaded', theDocument(), 'interactive');
  postStage('load', globalThis, 'complete');
}

/**
 * The window or the document has a new listener.
 * @param {string} type
 */
function noteListener(type) {
  isWanted ||= TYPES.includes(type) && native.isParsing();
  postIfDue();
}

/** @param {() => object} getDocument */
function noteScriptEnd(getDocument) {
  theDocument = getDocument;
  hasScriptEnded = true;
  postIfDue();
}

function readyState() {
  return state ?? (native.isParsing() ? 'loading' : 'complete');
}

module.exports = { noteListener, noteScriptEnd, readyState };
