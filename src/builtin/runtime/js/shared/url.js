// Of `URL`, only what ES modules need in order to find their own files.
'use strict';

const { defineMissing, unsupported } = require('../core/unsupported');
const { S_ } = require('../core/stored');
const { codedError } = require('./errors');
const { resolveFrom } = require('./paths');

const FILE_URL = /^file:\/\/(?:localhost)?(\/[^?#]*)/;
/** A query, a fragment, a host, or what a real parser would drop or read as a step in the path. */
const NEEDS_PARSER = /[?#\\\t\n\r]|^\/\/|^ | $|(^|\/)(\.?%2e|%2e\.|%2e%2e)(\/|$)/i;

/** @param {string} text */
const isAbsoluteUrl = (text) => /^\s*[a-z][a-z\d+.-]*:/i.test(text);

/** A file: URL, which cannot be changed. */
class URL {
  /** @param {unknown} input @param {unknown} [base] */
  constructor(input, base) {
    const isRelative = !isAbsoluteUrl(`${input}`);
    const anchor = FILE_URL.exec(`${isRelative ? base : input}`)?.[1];
    if (!anchor || NEEDS_PARSER.test(`${input}`))
      throw unsupported(S_('URL, except for naming files'), { isShared: true });
    const path = isRelative ? `${input}` || anchor : anchor;
    const absolute = resolveFrom(anchor.slice(0, anchor.lastIndexOf('/') + 1), path);
    const isFolder = absolute !== '/' && /(^|\/)\.{0,2}$/.test(path);
    const pathname =
      absolute.replace(/[^!-~]|["<>`{}]/gu, encodeURIComponent) + (isFolder ? '/' : '');
    this.href = `file://${pathname}`;
    this.protocol = 'file:';
    this.pathname = pathname;
    this.hostname = '';
    const empty = { username: '', password: '', host: '', port: '' };
    Object.freeze(Object.assign(this, { origin: 'null', ...empty, search: '', hash: '' }));
  }

  toString() {
    return this.href;
  }

  toJSON() {
    return this.href;
  }
}

defineMissing(URL, 'URL');
defineMissing(URL.prototype, 'URL.prototype');

/** @param {{protocol: string, hostname: string, pathname: string}} url */
function pathOfUrl({ protocol, hostname, pathname }) {
  if (protocol !== 'file:') {
    throw codedError(TypeError, 'ERR_INVALID_URL_SCHEME', 'The URL must be of scheme file');
  }
  if (hostname !== '') {
    const message = 'File URL host must be "localhost" or empty on linux';
    throw codedError(TypeError, 'ERR_INVALID_FILE_URL_HOST', message);
  }
  if (/%2f/i.test(pathname)) {
    const message = 'File URL path must not include encoded / characters';
    throw codedError(TypeError, 'ERR_INVALID_FILE_URL_PATH', message);
  }
  return decodeURIComponent(pathname);
}

module.exports = { isAbsoluteUrl, pathOfUrl, URL };
