// Loads the probe's own modules. Every node in a command pays for that as it starts, and Node's
// loader takes as long to find a file as V8 takes to compile it. The program's hooks on that loader,
// and its cache, never see them either.
'use strict';

const { readFileSync } = require('fs');
const { dirname, join } = require('path');
const { compileFunction } = require('vm');

/** @type {Map<string, {exports: any}>} by path */
const modules = new Map();

/** @param {string} path */
function load(path) {
  const known = modules.get(path);
  if (known) return known.exports;
  const module = { exports: {} };
  modules.set(path, module);
  const folder = dirname(path);
  const names = ['module', 'require', '__dirname'];
  try {
    const run = compileFunction(readFileSync(path, 'utf8'), names, { filename: path });
    run(module, requireFrom(folder), folder);
  } catch (error) {
    modules.delete(path);
    throw error;
  }
  return module.exports;
}

/**
 * A require() for the modules in `folder`. A relative name must have its extension.
 * @param {string} folder
 * @returns {NodeJS.Require}
 */
function requireFrom(folder) {
  /** @param {string} name */
  const own = (name) => (name.startsWith('.') ? load(join(folder, name)) : require(name));
  return Object.assign(own, require);
}

module.exports = { requireFrom };
