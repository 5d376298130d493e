// The `path` module, for POSIX paths.
'use strict';

const { defineMissing } = require('../core/unsupported');
const { checkType } = require('../shared/errors');
const { namesOf } = require('../shared/paths');

/** @param {string} path */
function isAbsolute(path) {
  checkType(path, 'path', 'string');
  return path.startsWith('/');
}

/** @param {string} path */
function normalize(path) {
  const root = isAbsolute(path) ? '/' : '';
  const result = root + namesOf(path).join('/') || '.';
  return path.endsWith('/') && result !== '/' ? `${result}/` : result;
}

/** @param {string[]} paths */
function join(...paths) {
  for (const path of paths) checkType(path, 'path', 'string');
  return normalize(paths.filter(Boolean).join('/'));
}

/** @param {string[]} paths @returns {string} */
function resolve(...paths) {
  let whole = '';
  for (let i = paths.length - 1; i >= 0 && !whole.startsWith('/'); i--) {
    checkType(paths[i], `paths[${i}]`, 'string');
    if (paths[i]) whole = `${paths[i]}/${whole}`;
  }
  if (!whole.startsWith('/')) whole = `${require('./process').cwd()}/${whole}`;
  return `/${namesOf(whole).join('/')}`;
}

/** @param {string} from @param {string} to */
function relative(from, to) {
  checkType(from, 'from', 'string');
  checkType(to, 'to', 'string');
  const up = namesOf(resolve(from));
  const down = namesOf(resolve(to));
  let shared = 0;
  while (shared < up.length && up[shared] === down[shared]) shared++;
  return [...up.slice(shared).fill('..'), ...down.slice(shared)].join('/');
}

/** @param {string} path */
function parse(path) {
  const root = isAbsolute(path) ? '/' : '';
  const trimmed = path.replace(/\/+$/, '');
  const slash = trimmed.lastIndexOf('/');
  const base = trimmed.slice(slash + 1);
  const dot = base.lastIndexOf('.');
  const ext = dot > 0 && base !== '..' ? base.slice(dot) : '';
  const dir = slash > 0 ? trimmed.slice(0, slash) : root;
  return { root, dir, base, ext, name: base.slice(0, base.length - ext.length) };
}

/** @param {Partial<ReturnType<typeof parse>>} parts */
function format(parts) {
  checkType(parts, 'pathObject', 'object');
  const { root = '', name = '', ext = '' } = parts;
  const dir = parts.dir || root;
  const base = parts.base || name + (ext && !ext.startsWith('.') ? '.' : '') + ext;
  return dir === root ? dir + base : `${dir}/${base}`;
}

/** @param {string} path @param {string} [suffix] */
function basename(path, suffix = '') {
  checkType(suffix, 'suffix', 'string');
  const { base } = parse(path);
  if (path === suffix) return '';
  return base !== suffix && base.endsWith(suffix)
    ? base.slice(0, base.length - suffix.length)
    : base;
}

const path = {
  basename,
  delimiter: ':',
  dirname: (/** @type {string} */ path) => parse(path).dir || '.',
  extname: (/** @type {string} */ path) => parse(path).ext,
  format,
  isAbsolute,
  join,
  normalize,
  parse,
  relative,
  resolve,
  sep: '/',
  toNamespacedPath: (/** @type {string} */ path) => path,
};
Object.assign(path, { posix: path });
defineMissing(path, 'path');

module.exports = path;
