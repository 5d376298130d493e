// Of `URL`, only what ES modules need in order to find their own files.
'use strict';

const { unsupported } = require('../core/unsupported');
const { resolveFrom } = require('./paths');

const FILE_URL = /^file:\/\/(?:localhost)?(\/[^?#]*)/;

/** A file: URL, which cannot be changed. */
class URL {
  /** @param {unknown} input @param {unknown} [base] */
  constructor(input, base) {
    const isRelative = !/^[a-z][a-z\d+.-]*:/i.test(`${input}`);
    const anchor = FILE_URL.exec(`${isRelative ? base : input}`)?.[1];
    if (!anchor || /[?#]/.test(`${input}`)) throw unsupported('URL, except for naming files');
    const path = isRelative ? `${input}` || anchor : anchor;
    const absolute = resolveFrom(anchor.replace(/[^/]*$/, ''), path);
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

module.exports = { FILE_URL, URL };
