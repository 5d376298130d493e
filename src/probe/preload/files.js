// Whose code a file is, and what to call it.
'use strict';

const { readFileSync, statSync } = require('node:fs');
const { isAbsolute, relative } = require('node:path');
const { fileURLToPath } = require('node:url');
const { settings } = require('./environment.js');

/** Folders that hold packages and package managers. */
const PACKAGES = /\/(node_modules|\.yarn|corepack|(share|lib)\/nodejs)\//;
/** What `node -e` calls its script, as CommonJS and as a module. */
const EVAL = /(^|\/)\[eval\d*\]$/;

const home = settings.HOME ?? process.cwd();
const evalName = settings.EVAL ?? '[eval]';

/** @param {string} name a script's name, which may be a file URL */
function toPath(name) {
  try {
    return name.startsWith('file:') ? fileURLToPath(name) : name;
  } catch {
    return name;
  }
}

/** @type {Map<string, string>} a name is asked for with every new place in its file */
const displayNames = new Map();

/**
 * The path as the user would write it where loopscope was started.
 * @param {string} path
 */
function displayName(path) {
  let name = displayNames.get(path);
  if (name === undefined) {
    name = EVAL.test(path) ? evalName : isAbsolute(path) ? relative(home, path) : path;
    if (name.startsWith('../')) name = path;
    displayNames.set(path, name);
  }
  return name;
}

/**
 * Someone who works inside a package's folder still means the files there as their own.
 * @param {string} path
 */
function isPackage(path) {
  return PACKAGES.test(`/${displayName(path)}`);
}

/** @type {(path: string, maxBytes: number) => string | undefined} */
function readText(path, maxBytes) {
  try {
    const status = statSync(path);
    return status.isFile() && status.size <= maxBytes ? readFileSync(path, 'utf8') : undefined;
  } catch {
    return undefined;
  }
}

module.exports = { displayName, EVAL, home, isPackage, PACKAGES, readText, toPath };
