// The four test runners, each with a way to write a test file for it, run it, and read its own count.
// RUNNERS may name another node_modules, to try other releases.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { root, scratch } = require('../support/loopscope.js');

const packages = process.env.RUNNERS ?? path.join(root, 'node_modules');
const [major, minor] = process.versions.node.split('.').map(Number);
/** The runners' own floor, for they require() ES modules. */
const tooOld = (major < 20 || (major === 20 && minor < 19)) && 'the runner needs Node 20.19';

/** @param {string} name */
function command(name) {
  const { bin } = require(path.join(packages, name, 'package.json'));
  return ['node', path.join('node_modules', name, bin[name] ?? bin)];
}

/** jest and vitest write the same report. */
function countJestReport(cwd) {
  const report = JSON.parse(fs.readFileSync(path.join(cwd, 'report.json'), 'utf8'));
  const skipped = report.numPendingTests + report.numTodoTests;
  return { passed: report.numPassedTests, failed: report.numFailedTests, skipped };
}

/** `preamble` is one line, and gives every runner's test file the same names. */
const RUNNERS = {
  'node:test': {
    skip: major < 20 && '--node needs Node 20 or later',
    extension: 'js',
    preamble: `const { describe, it, test, before: beforeAll, after: afterAll, beforeEach, afterEach, mock } = require('node:test');`,
    command: () => ['node', '--test', '--test-reporter=tap', '--test-reporter-destination=report'],
    count(cwd) {
      const report = fs.readFileSync(path.join(cwd, 'report'), 'utf8');
      const count = (word) => Number(new RegExp(`^# ${word} (\\d+)`, 'm').exec(report)[1]);
      const failed = count('fail') + count('cancelled');
      return { passed: count('pass'), failed, skipped: count('skipped') + count('todo') };
    },
  },
  mocha: {
    skip: tooOld,
    extension: 'js',
    preamble: `const [beforeAll, afterAll] = [before, after];`,
    command: () => [...command('mocha'), '-R', 'json', '-O', 'output=report.json'],
    count(cwd) {
      const { stats } = JSON.parse(fs.readFileSync(path.join(cwd, 'report.json'), 'utf8'));
      return { passed: stats.passes, failed: stats.failures, skipped: stats.pending };
    },
  },
  jest: {
    skip: tooOld,
    extension: 'js',
    preamble: '',
    command: () => [
      ...command('jest'),
      ...['--json', '--outputFile=report.json', '--cacheDirectory=.cache', '--no-watchman'],
    ],
    count: countJestReport,
  },
  vitest: {
    skip: tooOld,
    extension: 'mjs',
    preamble: `import { describe, it, beforeAll, afterAll, beforeEach, afterEach, vi } from 'vitest';`,
    command: () => [...command('vitest'), 'run', '--reporter=json', '--outputFile=report.json'],
    count: countJestReport,
  },
};

/**
 * A project with a test file for each of `tests` ({ stem: source }), and `others` as they are.
 * @returns {{cwd: string, files: string[]}}
 */
function project(runner, tests, others = {}) {
  const files = Object.entries(tests).map(([stem, source]) => [
    `${stem}.test.${runner.extension}`,
    `${runner.preamble}${source}`,
  ]);
  const cwd = scratch({ 'package.json': '{}', ...Object.fromEntries(files), ...others });
  // A link for each package, so that the runners' caches are written here.
  fs.mkdirSync(path.join(cwd, 'node_modules'), { recursive: true });
  for (const name of fs.readdirSync(packages).filter((name) => !name.startsWith('.'))) {
    fs.symlinkSync(path.join(packages, name), path.join(cwd, 'node_modules', name));
  }
  return { cwd, files: files.map(([name]) => name) };
}

module.exports = { project, RUNNERS };
