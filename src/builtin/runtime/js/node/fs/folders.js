// The rows of calls.js that make, list and remove folders.
'use strict';

const host = require('../../core/host');
const { S_ } = require('../../core/stored');
const { unsupported } = require('../../core/unsupported');
const { checkType, codedError } = require('../../shared/errors');
const { decode, toMode, toOptions, toPath, toRemoval } = require('./arguments');
const { performNow } = require('./perform');
const { Dirent, DIRECTORY_TYPE, LINK_TYPE, Stats } = require('./stats');

/** @import { Call, Form, Outcome, Row } from './types' */

const DIRECTORY_MODE = 0o777;
/** The failures after which `maxRetries` has Node wait and try again. */
const RETRIED = ['EBUSY', 'EMFILE', 'ENFILE', 'ENOTEMPTY', 'EPERM'];

let hasWarnedOfRmdir = false;

/** @type {Row} */
function mkdir(path, options) {
  const isMode = typeof options === 'number' || typeof options === 'string';
  const { recursive = false, mode = DIRECTORY_MODE } = isMode ? { mode: options } : (options ?? {});
  checkType(recursive, 'options.recursive', 'boolean');
  return {
    operation: recursive ? 'mkdirRecursive' : 'mkdir',
    path: toPath(path),
    mode: toMode(mode),
    finish: ({ bytes }) => (bytes.length > 0 ? decode(bytes, 'utf8') : undefined),
  };
}

/** @param {string} path */
function leadsToFolder(path) {
  /** @param {Outcome} outcome */
  const finish = ({ stat }) => Reflect.get(Stats.prototype, 'isDirectory').call(stat);
  return performNow({ operation: 'stat', path, finish, recover: () => false });
}

/**
 * Everything below `root`. Node's promise form takes the newest folder next, and follows no link if
 * it is to give types; the other two take the oldest.
 * @param {string} root
 * @param {Outcome['entries']} top
 * @param {Form} form
 * @param {boolean} withTypes
 */
function walk(root, top, form, withTypes) {
  const { join } = require('../path');
  const followsLinks = form !== 'promise' || !withTypes;
  const found = [];
  const waiting = [{ below: '', entries: top }];
  for (let next; (next = form === 'promise' ? waiting.pop() : waiting.shift());) {
    for (const { name, type } of next.entries) {
      const relative = join(next.below, `${decode(name, 'utf8')}`);
      const path = join(root, relative);
      found.push({ name, type, relative, parent: next.below ? join(root, next.below) : root });
      if (type === DIRECTORY_TYPE || (type === LINK_TYPE && followsLinks && leadsToFolder(path))) {
        const entries = performNow({ operation: 'readdir', path, finish: (all) => all.entries });
        waiting.push({ below: relative, entries: /** @type {typeof top} */ (entries) });
      }
    }
  }
  return found;
}

/** @type {(form: Form) => Row} */
const readdir = (form) => (directory, options) => {
  const { encoding, recursive, withFileTypes } = toOptions(options);
  const path = toPath(directory);
  if (form !== 'promise') checkType(recursive ?? false, 'options.recursive', 'boolean');
  if (recursive && encoding && !/^utf-?8$/i.test(encoding)) {
    throw unsupported(S_('the encoding option of a recursive fs.readdir'));
  }
  /** @param {Uint8Array} name */
  const spell = (name) => decode(name, encoding || 'utf8');
  /** @param {Outcome} outcome */
  const finish = ({ entries }) =>
    recursive
      ? walk(path, entries, form, withFileTypes).map(({ name, type, relative, parent }) =>
          withFileTypes ? new Dirent(spell(name), type, parent) : relative,
        )
      : entries.map(({ name, type }) =>
          withFileTypes ? new Dirent(spell(name), type, path) : spell(name),
        );
  return { operation: 'readdir', path, finish };
};

/**
 * @param {string} operation
 * @param {string} path
 * @param {{force?: boolean, maxRetries: number}} options
 * @returns {Call}
 */
function removal(operation, path, { force, maxRetries }) {
  /** @type {Call['recover']} */
  const recover = (error) => {
    if (error.code === 'EISDIR') {
      const message = `Path is a directory: rm returned EISDIR (is a directory) ${path}`;
      const fields = { name: 'SystemError', errno: -error.errno, syscall: 'rm', path };
      throw Object.assign(codedError(Error, 'ERR_FS_EISDIR', message), fields);
    }
    if (maxRetries > 0 && RETRIED.includes(error.code)) {
      throw unsupported(
        S_('the maxRetries option of fs.rm, which {code} calls for', { code: error.code }),
      );
    }
    if (!force || error.code !== 'ENOENT') throw error;
  };
  return { operation, path, recover };
}

/**
 * Node's synchronous form empties the folder that "dir/." or "link/" names, and cannot remove it.
 * Its other forms leave the folder alone.
 * @param {string} path
 */
function refuseIfOnlyEmptied(path) {
  const bare = path.replace(/\/+$/, '');
  const isLink = () =>
    performNow({ operation: 'readlink', path: bare, finish: () => true, recover: () => false });
  if ((/(^|\/)\.$/.test(bare) || (bare !== path && isLink())) && leadsToFolder(path)) {
    throw unsupported(S_("a way to empty '{path}' synchronously", { path }));
  }
}

/** @type {(form: Form) => Row} */
const rm = (form) => (target, given) => {
  const path = toPath(target);
  const options = toRemoval(given, { force: false });
  if (options.recursive && form === 'sync') refuseIfOnlyEmptied(path);
  return removal(options.recursive ? 'rmRecursive' : 'rm', path, options);
};

/** @type {(form: Form) => Row} */
const rmdir = (form) => (target, given) => {
  const path = toPath(target);
  const { recursive, maxRetries } = toRemoval(given);
  if (!recursive) return { operation: 'rmdir', path };
  if (form === 'sync') refuseIfOnlyEmptied(path);
  if (!hasWarnedOfRmdir) {
    hasWarnedOfRmdir = true;
    const advice = 'fs.rmdir(path, { recursive: true }) is to be removed. Use fs.rm instead';
    host.warn(advice, 'DeprecationWarning', 'DEP0147');
  }
  return removal(form === 'promise' ? 'rmdirFollowing' : 'rmdirRecursive', path, { maxRetries });
};

module.exports = { mkdir, readdir, rm, rmdir };
