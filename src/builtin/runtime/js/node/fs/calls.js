// One row for each fs function: from its arguments to a Call. The callback, promise and synchronous
// forms of a function are all made from its row.
'use strict';

const { unsupported } = require('../../core/unsupported');
const { codedError } = require('../../shared/errors');
const { Buffer } = require('../buffer');
const {
  decode,
  toBytes,
  toFd,
  toFile,
  toFlags,
  toInteger,
  toMode,
  toOptions,
  toPath,
  toPosition,
  toSeconds,
  toSpan,
  viewToBytes,
} = require('./arguments');
const { performNow } = require('./perform');
const { DIRECTORY_TYPE, Dirent, Stats } = require('./stats');

/** @typedef {import('./types').Call} Call */
/** @typedef {import('./types').Outcome} Outcome */
/** @typedef {(...args: any[]) => Call} Row */

const FILE_MODE = 0o666;
const DIRECTORY_MODE = 0o777;
/** The buffer that read() makes when it is given none. */
const DEFAULT_READ_BYTES = 16384;

/** @param {Outcome} outcome */
const result = (outcome) => outcome.result;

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

/** @type {(row: Row) => Row} */
const givingStats = (row) => (file, options) => {
  if (options?.bigint) throw unsupported('the bigint option of fs.stat');
  const recover = options?.throwIfNoEntry === false ? ignoreMissing : undefined;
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
const withLength =
  (row) =>
  (file, length = 0) => ({
    ...row(file),
    length: Math.max(0, toInteger(length, 'len', Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER)),
  });

/** @param {Error & {code: string}} error */
function ignoreMissing(error) {
  if (error.code !== 'ENOENT' && error.code !== 'ENOTDIR') throw error;
}

/** @type {Row} */
function readFile(file, options) {
  const { encoding, flag, signal } = toOptions(options);
  return {
    operation: 'readFile',
    ...toFile(file),
    flags: toFlags(flag ?? 'r'),
    mode: FILE_MODE,
    signal,
    finish: ({ bytes }) => decode(bytes, encoding),
  };
}

/** @type {(defaultFlag: string) => Row} */
const writeFile = (defaultFlag) => (file, data, options) => {
  const { encoding, flag, mode, signal } = toOptions(options);
  return {
    operation: 'writeFile',
    bytes: toBytes(data, 'data', encoding),
    ...toFile(file),
    flags: toFlags(flag || defaultFlag),
    mode: toMode(mode ?? FILE_MODE),
    signal,
  };
};

/** @type {Row} */
function read(fd, target, ...where) {
  if (typeof (target ?? {}) === 'object' && !ArrayBuffer.isView(target)) {
    return read(fd, target?.buffer ?? Buffer.alloc(DEFAULT_READ_BYTES), target);
  }
  const { span, position } = toSpan(viewToBytes(target, 'buffer'), where);
  /** @param {Outcome} outcome */
  const finish = ({ bytes }) => {
    span.set(bytes);
    return bytes.length;
  };
  return {
    operation: 'read',
    fd: toFd(fd),
    length: span.length,
    position,
    subject: target,
    finish,
  };
}

/** @type {Row} */
function write(fd, data, ...where) {
  const { span, position } =
    typeof data === 'string'
      ? { span: toBytes(data, 'buffer', where[1]), position: toPosition(where[0]) }
      : toSpan(toBytes(data, 'buffer'), where);
  return { operation: 'write', fd: toFd(fd), bytes: span, position, subject: data, finish: result };
}

/** @type {Row} */
function mkdir(path, options) {
  const { recursive, mode } = typeof options === 'object' && options ? options : { mode: options };
  return {
    operation: recursive ? 'mkdirRecursive' : 'mkdir',
    path: toPath(path),
    mode: toMode(mode ?? DIRECTORY_MODE),
    finish: ({ bytes }) => (bytes.length > 0 ? decode(bytes, 'utf8') : undefined),
  };
}

/** @type {Row} */
function readdir(directory, options) {
  const { encoding, recursive, withFileTypes } = toOptions(options);
  const root = toPath(directory);
  /** @param {Outcome} outcome */
  const finish = ({ entries }) => {
    const found = entries.map((entry) => ({ ...entry, below: '' }));
    const { join } = require('../path');
    // The list grows as it is walked, which makes the walk breadth first, like Node's.
    for (const { name, type, below } of recursive ? found : []) {
      if (type !== DIRECTORY_TYPE) continue;
      const path = join(root, below, name);
      /** @param {Outcome} inner */
      const add = (inner) =>
        inner.entries.forEach((entry) => found.push({ ...entry, below: join(below, name) }));
      performNow({ operation: 'readdir', path, finish: add });
    }
    /** @param {string} text */
    const encode = (text) => (encoding ? decode(Buffer.from(text), encoding) : text);
    return found.map(({ name, type, below }) =>
      withFileTypes
        ? new Dirent(encode(name), below ? join(root, below) : root, type)
        : encode(below ? join(below, name) : name),
    );
  };
  return { operation: 'readdir', path: root, finish };
}

/** @type {Row} */
function rm(target, options) {
  const path = toPath(target);
  /** @type {Call['recover']} */
  const recover = (error) => {
    if (error.code === 'EISDIR') {
      const message = `Path is a directory: rm returned EISDIR (is a directory) ${path}`;
      const fields = { name: 'SystemError', errno: -error.errno, syscall: 'rm', path };
      throw Object.assign(codedError(Error, 'ERR_FS_EISDIR', message), fields);
    }
    if (!options?.force || error.code !== 'ENOENT') throw error;
  };
  return { operation: options?.recursive ? 'rmRecursive' : 'rm', path, recover };
}

/** Those that take a path, and so are in fs/promises too. @type {Record<string, Row>} */
const PATH_CALLS = {
  access: (path, mode) => ({ ...onPath('access')(path), mode: toInteger(mode ?? 0, 'mode', 0, 7) }),
  appendFile: writeFile('a'),
  chmod: withMode(onPath('chmod')),
  copyFile: (source, dest, mode) => ({
    ...onTwoPaths('copyFile', 'src', 'dest')(source, dest),
    flags: toInteger(mode ?? 0, 'mode', 0, 7),
  }),
  link: onTwoPaths('link', 'existingPath', 'newPath'),
  lstat: givingStats(onPath('lstat')),
  mkdir,
  mkdtemp: givingPath((prefix) => ({
    operation: 'mkdtemp',
    path: `${toPath(prefix, 'prefix')}XXXXXX`,
  })),
  open: (path, flags, mode) => ({
    ...onPath('open')(path),
    flags: toFlags(flags ?? 'r'),
    mode: toMode(mode ?? FILE_MODE),
    finish: result,
  }),
  readFile,
  readdir,
  readlink: givingPath(onPath('readlink')),
  realpath: givingPath(onPath('realpath')),
  rename: onTwoPaths('rename', 'oldPath', 'newPath'),
  rm,
  rmdir: (path, options) => (options?.recursive ? rm(path, options) : onPath('rmdir')(path)),
  stat: givingStats(onPath('stat')),
  symlink: onTwoPaths('symlink', 'target', 'path'),
  truncate: withLength((path) => ({ ...onPath('truncate')(path), flags: toFlags('r+') })),
  unlink: onPath('unlink'),
  utimes: withTimes(onPath('utimes')),
  writeFile: writeFile('w'),
};

/** Those that take a descriptor. @type {Record<string, Row>} */
const FD_CALLS = {
  close: onFd('close'),
  fchmod: withMode(onFd('fchmod')),
  fdatasync: onFd('fdatasync'),
  fstat: givingStats(onFd('fstat')),
  fsync: onFd('fsync'),
  ftruncate: withLength(onFd('ftruncate')),
  futimes: withTimes(onFd('futimes')),
  read,
  write,
};

/** What Node has in both fs and fs/promises, and the built-in loop has not. */
const MISSING_CALLS = ['chown', 'cp', 'glob', 'lchmod', 'lchown', 'lutimes', 'opendir', 'statfs'];

module.exports = { FD_CALLS, MISSING_CALLS, PATH_CALLS };
