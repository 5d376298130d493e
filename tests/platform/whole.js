// whole.js LINUX POSIX: the two programs define the same functions of the platform's.
'use strict';

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');

const [linux, posix] = process.argv
  .slice(2)
  .map((program) => execFileSync('nm', ['--defined-only', program], { encoding: 'utf8' }))
  .map((symbols) => symbols.match(/(?<= )platform_\w+$/gim));
assert.ok(linux.includes('platform_listen'));
assert.deepEqual(posix, linux);
