// Of Node's `url`, only what ES modules need in order to find their own files.
'use strict';

const { defineUnsupported } = require('../core/unsupported');
const { codedError } = require('../shared/errors');
const { toFileUrl } = require('../shared/modules/resolve');
const { FILE_URL, URL } = require('../shared/url');
const { resolve } = require('./path');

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
