// The user's code: compiling it, and quoting its lines.
'use strict';

const { main, native, read } = require('./files');
const { offClock } = require('./library');

/** @import { File, Form, ModuleRecord, Site } from './bindings' */
/** @typedef {File & {id: number, alias: string}} Source */
/** @typedef {{source: Source, form: Form, compiled: Function | ModuleRecord}} Unit */
/** @typedef {{site: Site, message: string, unparsed?: string}} SyntaxProblem */

/** A longer line is quoted only around the place in question. */
const MAX_QUOTED_COLUMNS = 160;

/** @type {Map<number, Source>} */
const byId = new Map();
/** By path. @type {Map<string, Unit>} */
const esModules = new Map();
/** @type {WeakMap<object, SyntaxProblem>} */
const problems = new WeakMap();
/** @type {WeakSet<object>} */
const loadFailures = new WeakSet();

/**
 * The text with every line end that JavaScript knows as a newline, which is all that a trace does.
 * @param {string} text
 */
function withPlainLineEnds(text) {
  const isPlain = !text.includes('\r') && !text.includes('\u2028') && !text.includes('\u2029');
  return isPlain ? text : text.replace(/\r\n?|[\u2028\u2029]/g, '\n');
}

/** @param {Source} source */
const linesOf = (source) => withPlainLineEnds(source.text).split('\n');

/**
 * Puts a file in the trace, as code that is about to run.
 * @param {File} file
 * @returns {Source}
 */
function announce(file) {
  // The engine garbles a name that is not ASCII, so it is given one as a URL would spell it.
  const alias = file.name.replace(/[^ -~]+/gu, encodeURIComponent);
  const source = { ...file, alias, id: native.announce(file.name, withPlainLineEnds(file.text)) };
  byId.set(source.id, source);
  return source;
}

/** @param {string | undefined} alias */
function named(alias) {
  return [...byId.values()].find((source) => source.alias === alias);
}

/**
 * Gives the files in a stack trace their own names back.
 * @param {string} text
 */
function withRealNames(text) {
  for (const { name, alias } of byId.values()) {
    if (alias !== name) text = text.replaceAll(alias, () => name);
  }
  return text;
}

/** @param {Source} source @param {Form} form */
function compileAs(source, form) {
  const { alias, text, id } = source;
  // A hashbang may only open a file, and a CommonJS file is the body of a function.
  return native.compile(form, alias, text.startsWith('#!') ? `//${text.slice(2)}` : text, id);
}

/**
 * Whether the fault may be this engine's: not if it lies in the encoding or the kind of module.
 * @param {Source} source
 * @param {Form[]} tried
 */
function isBeyondEngine(source, tried) {
  if (source.badByte !== undefined) return false;
  if (tried.length > 1) return true;
  try {
    return !compileAs(source, tried[0] === 'module' ? 'commonjs' : 'module');
  } catch {
    return true;
  }
}

/** @param {File} file */
function nameForNode({ path }) {
  const script = main();
  return path === script.path && !script.inFile ? script.given : path;
}

/**
 * Compiles `source` in the first of `forms` that fits it, or throws an error for syntaxProblem().
 * @param {Source} source
 * @param {Form[]} forms
 * @returns {Unit}
 */
function compile(source, forms) {
  const failures = [];
  for (const form of source.badByte === undefined ? forms : []) {
    try {
      const unit = { source, form, compiled: compileAs(source, form) };
      if (form === 'module') esModules.set(source.path, unit);
      return unit;
    } catch (error) {
      failures.push(error);
    }
  }
  const { explain } = require('./syntax');
  const unparsed = isBeyondEngine(source, forms) ? nameForNode(source) : undefined;
  const { error, line, column } = explain(source, linesOf(source), failures, compileAs, unparsed);
  problems.set(error, { site: { file: source.id, line, column }, message: `${error}`, unparsed });
  throw error;
}

/**
 * Reads and compiles the file at `path`. One that turns out to be an ES module is kept, for there
 * must be only one of each; CommonJS is read anew if a script takes it out of require.cache.
 * @param {string} path
 * @param {Form} [format] unknown if its syntax is to decide
 * @returns {Unit}
 */
function load(path, format) {
  /** @type {Form[]} */
  const forms = format ? [format] : ['commonjs', 'module'];
  return esModules.get(path) ?? offClock(() => compile(announce(read(path)), forms));
}

/**
 * Does a part of loading a module that runs none of its code, and marks what that throws.
 * @template T
 * @param {() => T} work
 */
function loading(work) {
  try {
    return work();
  } catch (error) {
    if (error instanceof Object) loadFailures.add(error);
    throw error;
  }
}

/** @param {unknown} error */
function isLoadFailure(error) {
  return loadFailures.has(/** @type {object} */ (error));
}

/**
 * Marks an error that the engine threw while linking modules.
 * @param {unknown} error
 */
function noteLinkProblem(error) {
  if (!(error instanceof SyntaxError) || problems.has(error)) return;
  const { fileName, lineNumber, columnNumber } = /** @type {any} */ (error);
  const file = named(fileName)?.id;
  const site = file && { file, line: lineNumber, column: Math.max(columnNumber, 1) };
  if (site) problems.set(error, { site, message: `${error}` });
}

/**
 * Marks an error in finding what a module imports, which no line of it has run to throw.
 * @param {unknown} error
 * @param {string} importer
 * @param {string} specifier
 */
function noteImportProblem(error, importer, specifier) {
  const source = named(importer);
  if (!source || !(error instanceof Error) || problems.has(error)) return;
  for (const [index, text] of linesOf(source).entries()) {
    const at = Math.max(text.indexOf(`'${specifier}'`), text.indexOf(`"${specifier}"`));
    if (at < 0) continue;
    const site = { file: source.id, line: index + 1, column: [...text.slice(0, at)].length + 1 };
    problems.set(error, { site, message: `${error.name}: ${error.message}` });
    return;
  }
}

/**
 * What is wrong and where, if `error` is about a file that does not compile.
 * @param {unknown} error
 */
function syntaxProblem(error) {
  return problems.get(/** @type {object} */ (error));
}

/**
 * A site as "file:line", and as that line with a caret under it.
 * @param {Site} site
 */
function excerpt(site) {
  const source = /** @type {Source} */ (byId.get(site.file));
  const characters = offClock(() => [...(linesOf(source)[site.line - 1] ?? '')]);
  const from = site.column > MAX_QUOTED_COLUMNS ? site.column - MAX_QUOTED_COLUMNS / 2 : 0;
  const line = characters.slice(from, from + MAX_QUOTED_COLUMNS).join('');
  const lead = characters.slice(from, site.column - 1).join('');
  const padding = lead.split('\t').map((part) => ' '.repeat(native.width(part)));
  return { where: `${source.name}:${site.line}`, lines: `${line}\n${padding.join('\t')}^\n` };
}

module.exports = {
  announce,
  compile,
  excerpt,
  isLoadFailure,
  load,
  loading,
  named,
  noteImportProblem,
  noteLinkProblem,
  syntaxProblem,
  withRealNames,
};
