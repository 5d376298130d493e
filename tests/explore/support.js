// Runs `explore --node` without blocking, so that tests can sleep through their holds side by side.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { cleanEnv, needsProbe } = require('../probe/support.js');
const { needsLinux, parseLines, start } = require('../support/loopscope.js');

/** Options for a test or a suite. */
const needsHolds = { skip: needsProbe.skip || needsLinux.skip };

async function finish(args, options = {}) {
  const started = start(args, { env: cleanEnv(), ...options });
  started.child.stdin.end();
  options.watch?.(started);
  const { status } = await started.ended;
  return { status, stdout: started.stdout, stderr: started.stderr };
}

/** `until` names a cause at which to press Ctrl-C. */
async function explore(args, { until, ...options } = {}) {
  const watch = (started) =>
    started.child.stdout.on('data', function look() {
      if (!until || !started.stdout.includes(`"cause":"${until}"`)) return;
      started.child.stdout.off('data', look);
      started.child.kill('SIGINT');
    });
  const result = await finish(['explore', '--json', ...args], { ...options, watch });
  const found = parseLines(result.stdout);
  const by = (cause) => found.find((outcome) => outcome.cause === cause);
  return { ...result, found, by, causes: found.map(({ cause }) => cause) };
}

/** A machine that is busy enough is slow without any hold, and then a latent race is not latent. */
async function patiently(attempt) {
  for (let left = 3; ; left--) {
    try {
      return await attempt();
    } catch (error) {
      if (!left) throw error;
    }
  }
}

const scriptsIn = (folder) =>
  fs
    .readdirSync(path.join(__dirname, folder))
    .filter((name) => name.endsWith('.js'))
    .map((name) => path.join(__dirname, folder, name));
const isTwin = (script) => script.endsWith('.fixed.js');
const races = scriptsIn('latent').filter((script) => !isTwin(script));
const healthy = [...scriptsIn('latent').filter(isTwin), ...scriptsIn('latent/sound')];

module.exports = { explore, finish, healthy, needsHolds, patiently, races };
