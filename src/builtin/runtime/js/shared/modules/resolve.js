// From what a script asks for to a file, and from a file to the kind of module it is.
'use strict';

const { native, read } = require('../../core/files');
const { S_ } = require('../../core/stored');

/** @typedef {'commonjs' | 'module' | 'json' | undefined} Format undefined: its syntax decides */

const errors = () => require('../errors');
/** @type {typeof import('../../core/unsupported').unsupported} */
const unsupported = (...args) => require('../../core/unsupported').unsupported(...args);

/**
 * What each folder's package.json says.
 * @type {Map<string, {type?: unknown, main?: unknown} | undefined>}
 */
const packages = new Map();

/** @param {string} path an absolute one */
function folderOf(path) {
  return path.slice(0, path.lastIndexOf('/')) || '/';
}

/** @param {string} path an absolute one */
function toFileUrl(path) {
  return `file://${encodeURI(path).replace(/[?#]/g, encodeURIComponent)}`;
}

/** @param {string} path @returns {any} */
function readJson(path) {
  const { text, name } = read(path);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new SyntaxError(`${name}: ${/** @type {Error} */ (error).message}`);
  }
}

/** @param {string} folder */
function packageIn(folder) {
  if (!packages.has(folder)) {
    const path = native.find(`${folder}/package.json`);
    packages.set(folder, path === undefined ? undefined : (readJson(path) ?? {}));
  }
  return packages.get(folder);
}

/** @param {string} path @returns {Format} */
function formatOf(path) {
  if (path.endsWith('.mjs')) return 'module';
  if (path.endsWith('.cjs')) return 'commonjs';
  if (path.endsWith('.json')) return 'json';
  if (/\.[cm]?tsx?$/.test(path)) throw unsupported('TypeScript', { unparsed: path });
  if (path.endsWith('.node')) throw unsupported(S_('native addons'));
  for (let folder = folderOf(path); !folder.endsWith('/node_modules'); folder = folderOf(folder)) {
    const found = packageIn(folder);
    if (found) return found.type === 'module' || found.type === 'commonjs' ? found.type : undefined;
    if (folder === '/') break;
  }
  return undefined;
}

/** @param {string} specifier @param {string} importer */
function localPath(specifier, importer) {
  if (/^(\/|\.\.?(\/|$))/.test(specifier)) {
    return require('../paths').resolveFrom(folderOf(importer), specifier);
  }
  if (specifier.startsWith('node:')) {
    throw errors().codedError(
      Error,
      'ERR_UNKNOWN_BUILTIN_MODULE',
      `No such built-in module: ${specifier}`,
    );
  }
  const scheme = specifier.match(/^([a-z]+):/)?.[1];
  if (scheme) throw unsupported(S_('{scheme}: modules', { scheme }));
  const error = unsupported(S_("the package '{specifier}'", { specifier }));
  throw Object.assign(error, { code: 'MODULE_NOT_FOUND' });
}

/** @param {string} path */
function findWithExtension(path) {
  return native.find(path) ?? native.find(`${path}.js`) ?? native.find(`${path}.json`);
}

/** @param {string} folder */
function findInFolder(folder) {
  const main = packageIn(folder)?.main;
  const named = typeof main === 'string' ? `${folder}/${main}` : undefined;
  const found = named && (findWithExtension(named) ?? findWithExtension(`${named}/index`));
  return found ?? findWithExtension(`${folder}/index`);
}

/** @param {string} specifier @param {string} importer */
function resolveRequire(specifier, importer) {
  const path = localPath(specifier, importer);
  const isFolder = /(^|\/)\.{0,2}$/.test(specifier);
  const found = (isFolder ? undefined : findWithExtension(path)) ?? findInFolder(path);
  if (found) return found;
  const message = `Cannot find module '${specifier}'\nRequire stack:\n- ${importer}`;
  throw Object.assign(new Error(message), { code: 'MODULE_NOT_FOUND' });
}

/**
 * An import is a URL, and names its file exactly.
 * @param {string} specifier
 * @param {string} importer
 */
function resolveImport(specifier, importer) {
  const plain = decodeURIComponent(
    specifier.replace(/^file:\/\//, '').replace(/(?<=.)[?#].*/s, ''),
  );
  const path = localPath(plain, importer);
  const found = native.find(path);
  if (found) return found;
  const message = `Cannot find module '${path}' imported from ${importer}`;
  throw errors().codedError(Error, 'ERR_MODULE_NOT_FOUND', message);
}

module.exports = { folderOf, formatOf, readJson, resolveImport, resolveRequire, toFileUrl };
