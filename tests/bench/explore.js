// `cost`: one run of `explore --node`, the hold aside, beside a plain one.
// `latent`: how soon each latent race fails, how often its schedule fails again, and that no
// correct program ever does. ONLY may hold a pattern for their paths.
'use strict';

const { spawnSync } = require('node:child_process');
const path = require('node:path');
const { explore, finish, healthy, races } = require('../explore/support.js');
const { project, RUNNERS } = require('../probe/runners.js');
const { cleanEnv } = require('../probe/support.js');
const { binary, scratch } = require('../support/loopscope.js');

const ROUNDS = Number(process.env.ROUNDS ?? 3);
const RUNS = 10;
const REPLAYS = 20;
const SIDE_BY_SIDE = 3;

const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
const verdict = (target, met) => `${target}: ${met ? 'met' : 'MISSED'}`;

const FILES = `const fs = require('fs/promises');
  const work = () => Promise.all(Array.from({ length: 20 }, () => fs.readFile(__filename)));`;
const SERVER = `const http = require('http');
  const server = http.createServer((request, response) => response.end('ok'));
  const ask = () => fetch('http://127.0.0.1:' + server.address().port).then((reply) => reply.text());
  server.listen(0, '127.0.0.1', async () => {
    for (let i = 0; i < 50; i++) await Promise.all([ask(), ask()]);
    server.close();
  });`;

function workloads() {
  const script = (source) => ({ cwd: scratch({ 'a.js': source }), command: ['node', 'a.js'] });
  const tests = Array.from({ length: 8 }, (_, n) => [`t${n}`, `${FILES} it('reads', work);`]);
  const { cwd } = project(RUNNERS['node:test'], Object.fromEntries(tests));
  return {
    'a script of 20 reads': script(`${FILES} work();`),
    'a script of 100 HTTP requests': script(SERVER),
    'a suite of 8 files': { cwd, command: ['node', '--test'] },
  };
}

function timeOnce([program, ...args], cwd) {
  const started = performance.now();
  const { stderr } = spawnSync(program, args, { cwd, env: cleanEnv(), encoding: 'utf8' });
  return { ms: performance.now() - started, stderr };
}

function cost() {
  for (const [name, { cwd, command }] of Object.entries(workloads())) {
    const options = ['--json', '--node', '--slack=1', `--max-runs=${RUNS}`];
    const [ours, plain] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      const { ms, stderr } = timeOnce([binary, 'explore', ...options, '--', ...command], cwd);
      ours.push(ms / Number(/ in (\d+) runs?;/.exec(stderr)[1]));
      for (let run = 0; run < RUNS / 2; run++) plain.push(timeOnce(command, cwd).ms);
    }
    const ratio = median(ours) / median(plain);
    const figures = [ours, plain].map((times) => `${median(times).toFixed(0)} ms`.padStart(12));
    console.log(
      `${`one explored run of ${name} / plain`.padEnd(58)}${figures.join('')}` +
        `${ratio.toFixed(2).padStart(8)}x  ${verdict('at most 1.5', ratio <= 1.5)}`,
    );
  }
}

async function eachSideBySide(scripts, use) {
  const left = scripts.filter((script) => new RegExp(process.env.ONLY ?? '').test(script));
  const lane = async () => {
    while (left.length) {
      const script = left.shift();
      console.log(`  ${path.basename(script).padEnd(30)}${await use(script)}`);
    }
  };
  await Promise.all(Array.from({ length: SIDE_BY_SIDE }, lane));
}

async function latent() {
  console.log(
    'Latent races: the runs after the baseline that it took, and the replays that failed',
  );
  await eachSideBySide(races, async (script) => {
    const found = [];
    for (let round = 0; round < ROUNDS; round++) {
      const { by } = await explore(['--node', '--detail=tasks', script], { until: 'race' });
      if (!by('race')) return 'NOT FOUND';
      found.push({ tries: by('race').run - by('baseline').run, schedule: by('race').schedule });
    }
    let failed = 0;
    for (let replay = 0; replay < REPLAYS; replay++) {
      failed += (await finish(['run', '--schedule', found[0].schedule, script])).status === 1;
    }
    return `${String(median(found.map(({ tries }) => tries))).padStart(3)}  ${failed} of ${REPLAYS}`;
  });
  console.log('Correct programs, searched to the end');
  await eachSideBySide(healthy, async (script) => {
    const { found, stderr } = await explore(['--node', script]);
    const passes = found.length === 1 && found[0].code === 0;
    return `${passes ? 'passes' : 'FAILS'} in ${/ in (\d+ runs?)/.exec(stderr)[1]}`;
  });
}

({ cost, latent })[process.argv[2]]();
