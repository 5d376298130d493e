// Of Node's `url`, only what ES modules need in order to find their own files.
'use strict';

const { defineMissing, refuseOptions } = require('../core/unsupported');
const { toFileUrl } = require('../shared/modules/resolve');
const { pathOfUrl, URL } = require('../shared/url');
const { resolve } = require('./path');

exports.URL = URL;

/** @param {string | URL} url @param {object} [options] */
exports.fileURLToPath = function (url, options) {
  refuseOptions(options, 'url');
  if (typeof url !== 'string') return pathOfUrl(url);
  const [, protocol, hostname = '', rest] =
    /^([a-z][a-z\d+.-]*:)?(?:\/\/(?:localhost(?=\/))?([^/]*))?([^?#]*)/i.exec(url) ?? [];
  const isLocal = protocol?.toLowerCase() === 'file:' && hostname === '';
  return pathOfUrl(isLocal ? new URL(`file://${rest}`) : { protocol, hostname, pathname: rest });
};

/** @param {string} path @param {object} [options] */
exports.pathToFileURL = function (path, options) {
  refuseOptions(options, 'url');
  const whole = resolve(path);
  return new URL(toFileUrl(whole) + (path.endsWith('/') && whole !== '/' ? '/' : ''));
};

defineMissing(exports, 'url');
