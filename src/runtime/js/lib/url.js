// Of Node's `url`, only what ES modules need in order to find their own files.
'use strict';

const { codedError, defineUnsupported } = require('../errors');
const { toFileUrl } = require('../modules/resolve');

/** @param {string | {href: string}} url */
exports.fileURLToPath = function (url) {
  const match = /^file:\/\/(?:localhost)?(\/[^?#]*)/.exec(typeof url === 'string' ? url : url.href);
  if (!match)
    throw codedError(TypeError, 'ERR_INVALID_URL_SCHEME', 'The URL must be of scheme file');
  return decodeURIComponent(match[1]);
};

/** @param {string} path */
exports.pathToFileURL = function (path) {
  const href = toFileUrl(require('./path').resolve(path));
  return { href, protocol: 'file:', pathname: href.slice('file://'.length), toString: () => href };
};

defineUnsupported(exports, 'url', ['URL', 'URLSearchParams', 'format', 'parse', 'resolve']);
