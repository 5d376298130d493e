// One row for each fs function: from its arguments to a Call. The callback, promise and synchronous
// forms of a function are all made from its row, which is told the form where Node's differ.
'use strict';

const { refuseOptions } = require('../../core/unsupported');
const { invalidValue, toInteger } = require('../../shared/errors');
const {
  toChoices,
  toFd,
  toFlags,
  toMode,
  toOptions,
  toPath,
  toSeconds,
  decode,
} = require('./arguments');
const { FILE_MODE, read, readFile, write, writeFile } = require('./contents');
const { mkdir, readdir, rm, rmdir } = require('./folders');
const { Stats } = require('./stats');

/** @import { Form, Row } from './types' */

const LINK_TYPES = ['dir', 'file', 'junction', null, undefined];

/** @type {(operation: string) => Row} */
const onPath = (operation) => (path) => ({ operation, path: toPath(path) });

/** @type {(operation: string) => Row} */
const onFd = (operation) => (fd) => ({ operation, fd: toFd(fd) });

/** @type {(operation: string, from: string, to: string) => Row} */
const onTwoPaths = (operation, from, to) => (path, dest) => ({
  operation,
  path: toPath(path, from),
  dest: toPath(dest, to),
});

/** @type {(row: Row) => Row} */
const givingPath = (row) => (path, options) => {
  const encoding = toOptions(options).encoding ?? 'utf8';
  return { ...row(path), finish: ({ bytes }) => decode(bytes, encoding) };
};

/** @type {(row: Row, mayBeAbsent: boolean) => Row} */
const givingStats = (row, mayBeAbsent) => (file, options) => {
  refuseOptions(options, 'fs.stat');
  const recover = mayBeAbsent && options?.throwIfNoEntry === false ? ignoreMissing : undefined;
  return { ...row(file), finish: ({ stat }) => new Stats(stat), recover };
};

/** @type {(row: Row) => Row} */
const withMode = (row) => (file, mode) => ({ ...row(file), mode: toMode(mode) });

/** @type {(row: Row) => Row} */
const withTimes = (row) => (file, atime, mtime) => ({
  ...row(file),
  atime: toSeconds(atime),
  mtime: toSeconds(mtime),
});

/** @type {(row: Row) => Row} */
const withLength = (row) => (file, given) => {
  const { MAX_SAFE_INTEGER } = Number;
  const length = toInteger(
    given === undefined ? 0 : given,
    'len',
    -MAX_SAFE_INTEGER,
    MAX_SAFE_INTEGER,
  );
  return { ...row(file), length: Math.max(0, length) };
};

/** @param {Error & {code: string}} error */
function ignoreMissing(error) {
  if (error.code !== 'ENOENT' && error.code !== 'ENOTDIR') throw error;
}

/** @type {(form: Form) => Row} */
const stat = (form) => (path, options) => ({
  ...givingStats(onPath('stat'), true)(path, options),
  signal: form === 'callback' ? toOptions(Object(options)).signal : undefined,
});

/** @type {Row} */
function symlink(target, path, type) {
  if (!LINK_TYPES.includes(type)) {
    throw invalidValue('type', type, "must be one of: 'dir', 'file', 'junction', null, undefined");
  }
  return onTwoPaths('symlink', 'target', 'path')(target, path);
}

const nativeRealpath = givingPath(onPath('realpath'));

/** Unlike the system's, Node's own applies each '..' before it follows any link. @type {Row} */
function realpath(path, options) {
  const text = typeof path === 'object' && path?.href ? path : `${path}`;
  return nativeRealpath(require('../path').resolve(toPath(text)), options);
}

/**
 * Those that take a path, and so are in fs/promises too.
 * @param {Form} form
 * @returns {Record<string, Row>}
 */
const pathCalls = (form) => ({
  access: (path, mode) => ({ ...onPath('access')(path), mode: toChoices(mode) }),
  appendFile: writeFile(form, 'a'),
  chmod: withMode(onPath('chmod')),
  copyFile: (source, dest, mode) => ({
    ...onTwoPaths('copyFile', 'src', 'dest')(source, dest),
    flags: toChoices(mode),
  }),
  link: onTwoPaths('link', 'existingPath', 'newPath'),
  lstat: givingStats(onPath('lstat'), form === 'sync'),
  mkdir,
  mkdtemp: givingPath((prefix) => ({
    operation: 'mkdtemp',
    path: `${toPath(prefix, 'prefix')}XXXXXX`,
  })),
  open: (path, flags, mode) => ({
    ...onPath('open')(path),
    flags: toFlags(flags ?? 'r'),
    mode: toMode(mode ?? FILE_MODE),
    finish: ({ result }) => result,
  }),
  readFile: readFile(form),
  readdir: readdir(form),
  readlink: givingPath(onPath('readlink')),
  realpath: form === 'promise' ? nativeRealpath : realpath,
  rename: onTwoPaths('rename', 'oldPath', 'newPath'),
  rm: rm(form),
  rmdir: rmdir(form),
  stat: stat(form),
  symlink,
  truncate: withLength((path) => ({ ...onPath('truncate')(path), flags: toFlags('r+') })),
  unlink: onPath('unlink'),
  utimes: withTimes(onPath('utimes')),
  writeFile: writeFile(form, 'w'),
});

/**
 * Those that take a descriptor.
 * @param {Form} form
 * @returns {Record<string, Row>}
 */
const fdCalls = (form) => ({
  close: onFd('close'),
  fchmod: withMode(onFd('fchmod')),
  fdatasync: onFd('fdatasync'),
  fstat: givingStats(onFd('fstat'), false),
  fsync: onFd('fsync'),
  ftruncate: withLength(onFd('ftruncate')),
  futimes: withTimes(onFd('futimes')),
  read: read(form),
  write,
});

module.exports = { fdCalls, nativeRealpath, pathCalls };
