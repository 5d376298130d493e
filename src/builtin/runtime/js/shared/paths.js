// The arithmetic of POSIX paths.
'use strict';

/**
 * The names along `path`, with '.' dropped and '..' applied.
 * @param {string} path
 */
function namesOf(path) {
  /** @type {string[]} */
  const names = [];
  for (const name of path.split('/')) {
    if (name === '' || name === '.') continue;
    if (name !== '..') names.push(name);
    else if (names.length > 0 && names.at(-1) !== '..') names.pop();
    else if (!path.startsWith('/')) names.push(name);
  }
  return names;
}

/** @param {string} folder an absolute path @param {string} path */
function resolveFrom(folder, path) {
  return `/${namesOf(path.startsWith('/') ? path : `${folder}/${path}`).join('/')}`;
}

module.exports = { namesOf, resolveFrom };
