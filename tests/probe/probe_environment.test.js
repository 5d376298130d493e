// The probe travels in NODE_OPTIONS. A program must not notice: each command here prints the same
// under loopscope as without it.
'use strict';

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const { describe, it } = require('node:test');
const { parseEnv } = require('node:util');
const { loopscope, needsLinux, scratch } = require('../support/loopscope.js');
const { cleanEnv, needsProbe, traceNode } = require('./support.js');

const FILES = {
  '.env': 'GREETING=hello\nNODE_OPTIONS="--require ./first.js --title=from-file"\n',
  'later.env': 'NODE_OPTIONS=--import ./second.mjs\n',
  'first.js': 'globalThis.loaded = "first";',
  'second.mjs': 'globalThis.loaded = "second";',
  'app.js': `setTimeout(function mine() {
    const { env, execArgv, argv } = process;
    const ours = Object.keys(env).filter((name) => name.startsWith('LOOPSCOPE_'));
    console.log(globalThis.loaded, env.NODE_OPTIONS, env.GREETING, execArgv, argv.slice(2), ours);
    process.send?.('sent');
  });`,
  // As dotenv does, it leaves a variable alone that is set already.
  'node_modules/tool/dotenv.js': `process.env.NODE_OPTIONS ??= '--require ./first.js';
    require('child_process').spawnSync('node app.js', { shell: true, stdio: 'inherit' });`,
  // Under emulation, node cannot start without that one variable.
  'node_modules/tool/bare.js': `const env = { GREETING: 'alone', QEMU_LD_PREFIX: process.env.QEMU_LD_PREFIX };
    require('child_process').spawn(process.execPath, ['app.js'], { env, stdio: 'inherit' });`,
  'node_modules/tool/fork.js': `require('child_process')
    .fork('app.js', { execArgv: ['--env-file=.env'] }).on('message', console.log);`,
};

const COMMANDS = [
  ['node app.js -x'],
  ['node --env-file=.env app.js -x "a b"', /^first .* hello/],
  ['node --env-file .env --env-file=later.env app.js', /^second/],
  ['node --env-file=.env app.js', /^undefined --no-warnings/, '--no-warnings'],
  ['node --env-file=.env app.js', /^undefined /, ''],
  ['NODE_OPTIONS="$NODE_OPTIONS -r ./first.js" node app.js', /^first/, '--no-warnings'],
  ['node node_modules/tool/dotenv.js', /^first/],
  ['node node_modules/tool/bare.js', /alone/],
  ['node node_modules/tool/fork.js', /^first[^]*sent/],
];

describe('the environment', needsProbe, () => {
  for (const [command, expected = /./, NODE_OPTIONS] of COMMANDS) {
    const skip =
      /env-file|fork/.test(command) && ((!parseEnv && 'not in this Node') || needsLinux.skip);
    it(`${command}, with NODE_OPTIONS ${JSON.stringify(NODE_OPTIONS)}`, { skip }, () => {
      const options = { cwd: scratch(FILES), env: cleanEnv({ NODE_OPTIONS }), encoding: 'utf8' };
      const plain = spawnSync('sh', ['-c', command], options).stdout;
      assert.match(plain, expected);
      assert.equal(loopscope(['run', '--node', '--', 'sh', '-c', command], options).stdout, plain);
      assert.ok(traceNode(FILES, ['--', 'sh', '-c', command], { NODE_OPTIONS }).named('mine'));
    });
  }
});
