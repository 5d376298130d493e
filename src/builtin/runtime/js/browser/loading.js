// The two tasks that end a page's loading. They are posted only if something listens, so that a
// script that never asks does not see them in its trace.
'use strict';

const { Event } = require('../shared/event');
const { fire, named, native, nearestListener } = require('./tasks');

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
/** Whether this is a page with markup, which the parser has not come to the end of. */
let isInText = false;

/** @param {string} newState */
function enter(newState) {
  if (state === newState) return;
  state = newState;
  fire(theDocument(), new Event('readystatechange'));
}

/**
 * @param {string} type
 * @param {object} target
 * @param {string} newState
 */
function postStage(type, target, newState) {
  function run() {
    enter(newState);
    fire(target, new Event(type, { bubbles: target !== globalThis }));
  }
  native.postEvent(type, run, nearestListener(target, type));
}

function postIfDue() {
  if (!isWanted || !hasScriptEnded || isInText || state) return;
  state = 'loading';
  postStages();
}

function postStages() {
  postStage('DOMContentLoaded', theDocument(), 'interactive');
  postStage('load', globalThis, 'complete');
}

/**
 * The window or the document has a new listener.
 * @param {string} type
 */
function noteListener(type) {
  isWanted ||= TYPES.includes(type) && readyState() === 'loading';
  postIfDue();
}

/** @param {() => object} getDocument */
function noteScriptEnd(getDocument) {
  theDocument = getDocument;
  hasScriptEnded = true;
  postIfDue();
}

function noteTextStart() {
  isInText = true;
}

/**
 * The parser has come to the end of the page. Scripts that were deferred run ahead of both events.
 * @param {() => object} getDocument
 * @param {{ name: string, run: () => void }[]} deferred
 */
function noteTextEnd(getDocument, deferred) {
  isInText = false;
  // Past task 0, nothing else would tell the last script's microtasks that the page is loading.
  isWanted ||= !native.isParsing();
  if (deferred.length === 0) return noteScriptEnd(getDocument);
  theDocument = getDocument;
  enter('interactive');
  for (const { name, run } of deferred) native.postScript('script', run, named(name));
  postStages();
}

function readyState() {
  return state ?? (isInText || native.isParsing() ? 'loading' : 'complete');
}

module.exports = { noteListener, noteScriptEnd, noteTextEnd, noteTextStart, readyState };
