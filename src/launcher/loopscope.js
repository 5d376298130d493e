#!/usr/bin/env node
// The command of the npm package. It finds the package for this platform, and becomes the program
// in that: the same process, with the same environment and terminal.
'use strict';

const fs = require('fs');
const path = require('path');

/** What loopscope exits with when it cannot start. */
const UNUSABLE = 2;

/** @type {(folder: string) => any} */
const manifestIn = (folder) =>
  JSON.parse(fs.readFileSync(path.join(folder, 'package.json'), 'utf8'));

/** @type {(message: string) => never} */
function refuse(message) {
  fs.writeSync(2, `loopscope: ${message}\n`);
  process.exit(UNUSABLE);
}

/** @returns {string | undefined} none under musl */
function glibcVersion() {
  return /** @type {any} */ (process.report.getReport()).header.glibcVersionRuntime;
}

/** @param {string} name */
function findPackage(name) {
  try {
    return path.dirname(require.resolve(`${name}/package.json`));
  } catch {
    return undefined;
  }
}

/** The folder of a package that can run here. */
function choosePackage() {
  const { name, version, optionalDependencies } = manifestIn(__dirname);
  const platform = `${process.platform}-${process.arch}`;
  const wanted = `${name}-${platform}`;
  const glibc = glibcVersion();
  if (!(wanted in optionalDependencies) || !glibc) {
    const here = process.platform === 'linux' && !glibc ? `${platform} with musl` : platform;
    const known = Object.keys(optionalDependencies).map((each) => each.slice(name.length + 1));
    refuse(`there is no build for ${here}, only for ${known.join(' and ')} with glibc`);
  }
  const folder = findPackage(wanted);
  const found = folder && manifestIn(folder);
  if (!folder || found.version !== version) {
    refuse(
      `${wanted} ${version} is not installed; install it beside ${name}, ` +
        'or install again without --omit=optional',
    );
  }
  if (glibc.localeCompare(found.oldestGlibc, 'en', { numeric: true }) < 0) {
    refuse(`this build needs glibc ${found.oldestGlibc} or later, and the system has ${glibc}`);
  }
  return folder;
}

// Only a global installation puts the command on the user's own PATH. loopscope begins the commands
// that it suggests with this name.
const isLocal = process.env.npm_execpath || path.basename(path.dirname(process.argv[1])) === '.bin';
const calledAs = isLocal ? 'npx loopscope' : 'loopscope';

const folder = choosePackage();
const program = path.join(folder, 'bin', 'loopscope');
try {
  require(path.join(folder, 'become.node'))(program, calledAs, ...process.argv.slice(2));
} catch (error) {
  refuse(`cannot start ${program}: ${/** @type {Error} */ (error).message.split('\n')[0]}`);
}
