// Traces an error that nothing caught, with its text and its place in the user's source.
'use strict';

const { findSourceMap } = require('node:module');
const { inspect, types } = require('node:util');
const { addon } = require('./addon.js');
const { displayName } = require('./files.js');

const STACK_FRAME = /^\s+at (?:async )?(?:.*? \()?(.+?):(\d+):(\d+)\)?(?: \{)?$/gm;
/** What Node puts above the message of some errors: a place, and code with a mark under it. */
const HEADER =
  /^(.+):(\d+)\n(?:.*\n){1,3}?([ \t]*)(?:\^+\n|\n(?=\n))(?:.*\n){0,4}?(?=SyntaxError\b)/;
/** Where Node makes errors on behalf of its other files. */
const ERROR_HELPERS = /^node:internal\/(errors|vm)$/;
const LOADER_ERRORS = new Set([
  'ERR_MODULE_NOT_FOUND',
  'ERR_PACKAGE_IMPORT_NOT_DEFINED',
  'ERR_PACKAGE_PATH_NOT_EXPORTED',
  'ERR_UNKNOWN_BUILTIN_MODULE',
  'ERR_UNKNOWN_FILE_EXTENSION',
  'ERR_UNSUPPORTED_DIR_IMPORT',
  'MODULE_NOT_FOUND',
  'TransformError', // tsx
]);

/** @typedef {ReturnType<typeof import('./scripts.js').createScripts>} Scripts */

/**
 * What Node prints for an error that nothing caught, less the frames that are the probe's.
 * @param {unknown} error
 */
function describeError(error) {
  let text;
  try {
    text = inspect(error, { customInspect: false });
  } catch {
    // A getter of the program's threw, and that must not become a second error.
    text = 'a value that cannot be shown';
  }
  const lines = text.split('\n').filter((line) => !line.includes(`${__dirname}/`));
  return `${types.isNativeError(error) ? '' : 'Uncaught '}${lines.join('\n')}\n`;
}

/**
 * Whether source maps are applied to the text of stacks, by Node or by a formatter in its place.
 * @param {string} name of a file in one
 */
function stacksAreMapped(name) {
  // Before 20.7 Node does not say, but it keeps a file's map only if it is to apply it.
  const byNode = Reflect.get(process, 'sourceMapsEnabled') ?? Boolean(findSourceMap(name));
  const formatter = Error.prepareStackTrace?.name ?? 'ErrorPrepareStackTrace';
  return byNode || formatter !== 'ErrorPrepareStackTrace';
}

/**
 * The last resort. Only the text has the callers that await, and the frames of a worker.
 * @type {(scripts: Scripts, text: string) => import('./addon.js').Place | undefined}
 */
function findInText(scripts, text) {
  for (const [, name, line, column] of text.matchAll(STACK_FRAME)) {
    const place = scripts.userPlaceInText(name, +line - 1, +column - 1, stacksAreMapped(name));
    if (place) return place;
  }
  return undefined;
}

/**
 * Where the parser stopped, if it was the parser that made this error.
 * @type {(error: unknown, frames: import('./addon.js').Position[]) => import('./addon.js').Position | undefined}
 */
function findParseFailure(error, frames) {
  if (frames.length === 0) return undefined;
  const position = addon.positionOf(error);
  return position?.[0] === frames[0][0] ? undefined : position;
}

/**
 * Whether the error arose as a module was found, read, compiled or linked, and not as one ran. It
 * did if Node's loader made it. A loader of the program's, such as tsx, works in another thread, from
 * which no frames come: there the error's code or class has to say so.
 * @type {(scripts: Scripts, error: unknown, frames: import('./addon.js').Position[]) => boolean}
 */
function isLoadFailure(scripts, error, frames) {
  const maker = frames.map(scripts.pathOf).find((path) => !ERROR_HELPERS.test(path));
  if (maker?.startsWith('node:internal/modules/')) return true;
  try {
    const { code, name } = Object(error);
    return LOADER_ERRORS.has(code) || LOADER_ERRORS.has(name);
  } catch {
    return false; // A getter of the program's threw.
  }
}

/** @type {(scripts: Scripts, mainFile: string, error: unknown, reason: number, caught: boolean) => void} */
function traceError(scripts, mainFile, error, reason, caught) {
  const frames = addon.framesOf(error) ?? [];
  let text = describeError(error);
  const header = HEADER.exec(text);
  const message = text.slice(header?.[0].length);
  const failure = message.startsWith('SyntaxError') ? findParseFailure(error, frames) : undefined;
  const excerpt = failure && scripts.excerpt(failure);

  let place = failure && scripts.userPlace(failure);
  // A missing export, or TypeScript that Node cannot strip, has its place nowhere else.
  if (header) {
    const [, name, line, indent] = header;
    place ??= scripts.userPlaceInText(name, +line - 1, indent.length, stacksAreMapped(name));
  }
  for (const frame of frames) place ??= scripts.userPlace(frame);
  place ??= findInText(scripts, text);

  if (excerpt) {
    const { path, line, column, code } = excerpt;
    const marked = `${code}\n${code.slice(0, column).replace(/[^\t]/g, ' ')}^\n`;
    if (!caught && displayName(path) === mainFile) {
      reason = addon.reasons.syntax;
      text = `${mainFile}:${line + 1}:${column + 1}: ${message.split('\n', 1)[0]}\n${marked}`;
    } else if (!header) {
      text = `${path}:${line + 1}\n${marked}\n${text}`;
    }
  }
  const inLoader = isLoadFailure(scripts, error, frames);
  addon.error(text, reason, caught, place?.file, place?.line, place?.column, inLoader);
}

module.exports = { traceError };
