// Of Node's `url`, only what ES modules need in order to find their own files.
'use strict';

const { codedError, defineUnsupported, unsupported } = require('../errors');
const { toFileUrl } = require('../modules/resolve');
const { resolve } = require('./path');

const FILE_URL = /^file:\/\/(?:localhost)?(\/[^?#]*)/;

/** A file: URL, which cannot be changed. */
class URL {
  /** @param {unknown} input @param {unknown} [base] */
  constructor(input, base) {
    const isRelative = !/^[a-z][a-z\d+.-]*:/i.test(`${input}`);
    const anchor = FILE_URL.exec(`${isRelative ? base : input}`)?.[1];
    if (!anchor || /[?#]/.test(`${input}`)) throw unsupported('URL, except for naming files');
    const path = isRelative ? `${input}` || anchor : anchor;
    const absolute = resolve(anchor.replace(/[^/]*$/, ''), path);
    const isFolder = absolute !== '/' && /(^|\/)\.{0,2}$/.test(path);
    const pathname =
      absolute.replace(/[^!-~]|["<>`{}]/gu, encodeURIComponent) + (isFolder ? '/' : '');
    this.href = `file://${pathname}`;
    this.protocol = 'file:';
    this.pathname = pathname;
    Object.freeze(Object.assign(this, { host: '', hostname: '', search: '', hash: '' }));
  }

  toString() {
    return this.href;
  }

  toJSON() {
    return this.href;
  }
}

exports.URL = URL;

/** @param {string | URL} url */
exports.fileURLToPath = function (url) {
  const path = FILE_URL.exec(`${url}`)?.[1];
  if (path) return decodeURIComponent(path);
  throw codedError(TypeError, 'ERR_INVALID_URL_SCHEME', 'The URL must be of scheme file');
};

/** @param {string} path */
exports.pathToFileURL = (path) =>
  new URL(toFileUrl(resolve(path)) + (path.endsWith('/') ? '/' : ''));

defineUnsupported(exports, 'url', ['URLSearchParams', 'format', 'parse', 'resolve']);
