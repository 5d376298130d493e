// What a <script> element runs, and when.
'use strict';

const files = require('../core/files');
const { offClock } = require('../core/library');
const { promiseDetails, write } = require('../core/native');
const sources = require('../core/source');
const { Event } = require('../shared/event');
const { findLocal } = require('./network');
const { owner } = require('./owner');
const { fire, native, nearestListener } = require('./tasks');

/** @typedef {import('./element').Element} Element */
/** @typedef {import('../core/source').Source} Source */
/** @typedef {import('./html').Place} Place */

/**
 * @typedef {object} Script
 * @property {Element} element
 * @property {string} name for its task
 * @property {'inline' | 'blocking' | 'deferred' | 'async'} timing
 * @property {() => void} run reports what it throws
 */

const CLASSIC_TYPE = /^((text|application)\/(x-)?(java|ecma)script)?$/;

/** @param {unknown} error */
const reportError = (error) => require('./failures').reportError(error);

/**
 * Compiles a part of a file with the lines and columns that it has there.
 * @param {Source} source
 * @param {Place} place
 * @param {string} text
 * @param {'script' | 'module'} [form]
 */
function compileAt(source, { line, column }, text, form = 'script') {
  const padded = '\n'.repeat(Math.max(line - 1, 0)) + ' '.repeat(Math.max(column - 1, 0)) + text;
  return offClock(() => sources.compile({ ...source, text: padded }, [form]).compiled);
}

/** @param {Parameters<typeof import('../shared/modules/esm').runInPage>[0]} module */
function runModule(module) {
  const evaluation = require('../shared/modules/esm').runInPage(module);
  if (promiseDetails(evaluation)?.state !== 'fulfilled') evaluation.catch(reportError);
}

/** @param {Element} element @param {string} src @param {boolean} isModule */
function runFile(element, src, isModule) {
  const path = findLocal(src);
  if (!path) {
    const why = path === null ? 'the browser model has no network' : 'there is no such file';
    write(2, `the script ${src} was not loaded: ${why}\n`);
    return void fire(element, new Event('error'));
  }
  guarded(() => {
    if (isModule) return runModule(path);
    const load = () => sources.compile(sources.announce(files.read(path)), ['script']).compiled;
    /** @type {Function} */ (offClock(load))();
  });
  if (!nearestListener(element, 'load')) return;
  native.checkpoint();
  fire(element, new Event('load'));
}

/** @param {() => void} work */
function guarded(work) {
  try {
    work();
  } catch (error) {
    reportError(error);
  }
}

/**
 * Undefined for an element that holds no JavaScript.
 * @param {Element} element
 * @param {Place & { page: Source }} [where] its text is, if the parser made it
 * @returns {Script | undefined}
 */
function describe(element, where) {
  const type = (element.getAttribute('type') ?? '').trim().toLowerCase();
  const isModule = type === 'module';
  if (!isModule && (!CLASSIC_TYPE.test(type) || element.hasAttribute('nomodule'))) return undefined;
  const src = element.getAttribute('src');
  const runText = () => {
    if (!where) return void (0, globalThis.eval)(element.textContent);
    const compiled = compileAt(
      where.page,
      where,
      element.textContent,
      isModule ? 'module' : 'script',
    );
    if (typeof compiled === 'function') compiled();
    else runModule(compiled);
  };
  const run = src === null ? () => guarded(runText) : () => runFile(element, src, isModule);
  const name = src ?? `module on line ${where?.line ?? 1}`;
  if (src === null && !isModule) return { element, name, run, timing: 'inline' };
  if (element.hasAttribute('async')) return { element, name, run, timing: 'async' };
  const waits = isModule || element.hasAttribute('defer');
  return { element, name, run, timing: waits ? 'deferred' : 'blocking' };
}

/** Those that a script has made, and not yet put in the document. @type {Set<Element>} */
const unstarted = new Set();

function startInserted() {
  for (const element of unstarted) {
    if (!element.isConnected || (!element.hasAttribute('src') && !element.hasChildNodes()))
      continue;
    unstarted.delete(element);
    const script = describe(element);
    if (script?.timing === 'inline') script.run();
    else if (script) require('./network').awaitScript(script.name, script.run);
  }
}

/** @param {Element} element */
function runOnceInserted(element) {
  unstarted.add(element);
  owner.afterInsertion = startInserted;
}

module.exports = { compileAt, describe, runOnceInserted };
