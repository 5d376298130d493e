// Opening a page: its nodes join the document in the order of the text, and each script runs when a
// browser would run it.
'use strict';

const files = require('../core/files');
const host = require('../core/host');
const { lazy } = require('../core/native');
const sources = require('../core/source');
const { document, Element, findById } = require('./document');
const { HANDLED_TYPES } = require('./handlers');
const html = require('./html');
const loading = require('./loading');
const { owner } = require('./owner');
const scripts = require('./scripts');
const { named, native } = require('./tasks');

/** @typedef {ReturnType<typeof html.makeNodes>[number]} Entry */

/** @typedef {import('./scripts').Script} Script */

/** It takes the place of the markup before an attribute's value, so it is as short as can be. */
const HANDLER_HEAD = '(function(event){';
/** The events whose attribute on <body> listens on the window. */
const WINDOW_TYPES = ['error', 'load', 'resize', 'scroll'];

/** @type {import('../core/source').Source} */
let page;
/** @type {Entry[]} */
let entries = [];
let next = 0;
/** The scripts that wait for the end of the text. @type {Script[]} */
const deferred = [];

/**
 * Compiles an on… attribute where it stands in the file, so that its line can be followed. One that
 * does not parse is left as it is, to fail when its event comes.
 * @param {Element} element
 * @param {NonNullable<Entry['parsed']['attributes']>[number]} attribute
 */
function placeHandler(element, { name, value, line, column }) {
  if (!HANDLED_TYPES.some((type) => name === `on${type}`)) return;
  const place = { line, column: Math.max(column + 1 - HANDLER_HEAD.length, 1) };
  const isWindows = element.localName === 'body' && WINDOW_TYPES.includes(name.slice(2));
  let handler = Reflect.get(element, name);
  try {
    handler = /** @type {Function} */ (
      scripts.compileAt(page, place, `${HANDLER_HEAD}${value}\n})`)
    )();
    Object.defineProperty(handler, 'name', { value: name });
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
  }
  Reflect.set(element, name, null);
  handlers.push({ element, target: isWindows ? globalThis : element, name, handler });
}

/**
 * Those of elements that are not in the document yet, in order.
 * @type {{ element: Element, target: object, name: string, handler: unknown }[]}
 */
const handlers = [];

/** @param {Entry} entry */
function insert({ node, parent }) {
  parent.appendChild(node);
  if (parent instanceof Element && parent.localName === 'title')
    document.title ||= node.textContent.trim();
  if (!(node instanceof Element)) return;
  if (parent === document.documentElement)
    Reflect.set(document, node.localName === 'head' ? 'head' : 'body', node);
  const id = node.getAttribute('id');
  if (id && !(id in globalThis)) lazy(globalThis, id, () => findById(id));
  while (handlers[0]?.element === node) {
    const [{ target, name, handler }] = handlers.splice(0, 1);
    Reflect.set(target, name, handler);
  }
}

/** Inserts nodes up to the end of the next script, and gives that. */
function parseToScript() {
  while (next < entries.length) {
    const entry = entries[next++];
    insert(entry);
    const { node } = entry;
    if (!(node instanceof Element) || node.localName !== 'script') continue;
    const content = entries[next]?.parent === node ? entries[next++] : undefined;
    if (content) insert(content);
    const script =
      node.isConnected && scripts.describe(node, { page, ...(content ?? entry).parsed });
    if (script) return script;
  }
  return undefined;
}

/** @param {Script} script */
function runWhileParserWaits(script) {
  owner.insertionPoint = script.element.parentElement;
  script.run();
  owner.insertionPoint = null;
  // The task's own checkpoint will do after the last script, and reads more simply.
  const isLast = entries.slice(next).every(({ parsed }) => parsed.text?.trim() === '');
  if (!isLast || deferred.length > 0) native.checkpoint();
}

function parse() {
  for (let script; (script = native.asParser(parseToScript));) {
    const { name, run, timing } = script;
    if (timing === 'deferred') deferred.push(script);
    else if (timing === 'async') native.postScript('script', run, named(name));
    else if (timing === 'inline') runWhileParserWaits(script);
    else {
      const awaited = script;
      const resume = () => {
        runWhileParserWaits(awaited);
        parse();
      };
      return void native.postScript('script', resume, named(name));
    }
  }
  loading.noteTextEnd(() => document, deferred);
}

/** Reads the page, and gives the function that is task 0. */
function prepare() {
  page = sources.announce(files.main());
  // With no form to try, this says what is wrong with the encoding.
  if (page.badByte !== undefined) sources.compile(page, []);
  const list = html.parsePage(page.text);
  const root = document.documentElement;
  for (const { name, value } of list[0].attributes ?? []) root.setAttribute(name, value);
  root.replaceChildren();
  Object.assign(document, { head: null, body: null });
  // A listener from an attribute begins to wait only when the parser comes to it.
  const { noteListener } = host;
  host.noteListener = undefined;
  entries = html.makeNodes(list, root);
  for (const { node, parsed } of entries) {
    for (const each of parsed.attributes ?? []) placeHandler(/** @type {Element} */ (node), each);
  }
  host.noteListener = noteListener;
  loading.noteTextStart();
  return parse;
}

module.exports = { prepare };
