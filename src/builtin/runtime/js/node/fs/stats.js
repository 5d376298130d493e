// fs.Stats and fs.Dirent, which answer the same questions about a file's type.
'use strict';

const constants = require('./constants');

/** In the order of libuv's uv_dirent_type_t, which starts with "unknown". */
const FILE_TYPES = Object.entries({
  isFile: constants.S_IFREG,
  isDirectory: constants.S_IFDIR,
  isSymbolicLink: constants.S_IFLNK,
  isFIFO: constants.S_IFIFO,
  isSocket: constants.S_IFSOCK,
  isCharacterDevice: constants.S_IFCHR,
  isBlockDevice: constants.S_IFBLK,
});
const { UV_DIRENT_DIR: DIRECTORY_TYPE, UV_DIRENT_LINK: LINK_TYPE } = constants;
const TYPE = Symbol('type');

class Stats {
  /** @param {Record<string, number>} fields */
  constructor(fields) {
    Object.assign(this, fields);
  }
}

class Dirent {
  /** @param {unknown} name @param {number} type @param {string} parentPath */
  constructor(name, type, parentPath) {
    Object.assign(this, { name, parentPath, [TYPE]: type });
  }
}

/** @param {Function} Class @param {string} name @param {(this: any) => unknown} value */
function defineMethod(Class, name, value) {
  Object.defineProperty(Class.prototype, name, { value, writable: true, configurable: true });
}

FILE_TYPES.forEach(([name, format], index) => {
  defineMethod(Stats, name, function () {
    return (this.mode & constants.S_IFMT) === format;
  });
  defineMethod(Dirent, name, function () {
    return this[TYPE] === index + 1;
  });
});

for (const name of ['atime', 'mtime', 'ctime', 'birthtime']) {
  Object.defineProperty(Stats.prototype, name, {
    get() {
      return new Date(Math.round(this[`${name}Ms`]));
    },
    set(value) {
      Object.defineProperty(this, name, { value, writable: true, configurable: true });
    },
    configurable: true,
  });
}

module.exports = { DIRECTORY_TYPE, Dirent, LINK_TYPE, Stats };
