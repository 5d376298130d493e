// What --node costs: wall time from start to exit, beside plain Node. The first argument is `tasks`,
// or `full` to time full detail and Node's own trace events too. Any others choose workloads by name.
// ROUNDS sets how often each command runs. OTHER may name another build of loopscope to time as well.
'use strict';

const { spawnSync } = require('node:child_process');
const { rmSync } = require('node:fs');
const { binary, scratch } = require('../support/loopscope.js');

const [detail = 'tasks', ...chosen] = process.argv.slice(2);
const isFull = detail === 'full';
const ROUNDS = Number(process.env.ROUNDS ?? (isFull ? 1 : 9));
// It slows Node's start, which would flatter every ratio.
delete process.env.NODE_EXTRA_CA_CERTS;

const WORKLOADS = {
  http: {
    title: '5,000 HTTP requests',
    atMost: { tasks: 1.25, full: 4 },
    // Server and client are both traced: ten keep-alive connections on loopback.
    source: `const http = require('http');
      const agent = new http.Agent({ keepAlive: true });
      const server = http.createServer((request, response) => response.end('ok'));
      let sent = 0, answered = 0;
      function ask() {
        if (sent++ >= 5000) return;
        http.get({ host: '127.0.0.1', port: server.address().port, agent }, (response) => {
          response.resume().on('end', () => (++answered === 5000 ? server.close() : ask()));
        });
      }
      server.listen(0, '127.0.0.1', () => { for (let i = 0; i < 10; i++) ask(); });`,
  },
  immediates: {
    title: '200,000 immediates',
    atMost: { tasks: 1.5 },
    source: `let left = 200000;
      (function next() { if (left-- > 0) setImmediate(next); })();`,
  },
  computing: {
    title: '300,000,000 calls in a loop',
    source: `const mix = (sum, i) => (sum * 31 + i) | 0;
      function main() { let sum = 0; for (let i = 0; i < 3e8; i++) sum = mix(sum, i); return sum; }
      process.exitCode = main() & 0;`,
  },
  awaits: {
    title: '1,000,000 awaits',
    atMost: { tasks: 10 },
    source: `(async function main() { for (let i = 0; i < 1e6; i++) await i; })();`,
  },
};

const record = (level, program = binary) => [
  ...[program, 'record', '--node', 'work.js', '-o', 'work.loop'],
  ...['--detail', level, '--max-events', '0'],
];
const COMMANDS = {
  'plain node': ['node', 'work.js'],
  tasks: record('tasks'),
  ...(process.env.OTHER && { 'tasks, the other build': record('tasks', process.env.OTHER) }),
  ...(isFull && {
    full: record('full'),
    "Node's trace events": ['node', '--trace-event-categories', 'node.async_hooks', 'work.js'],
  }),
};

function timeOnce([program, ...args], cwd) {
  rmSync(`${cwd}/work.loop`, { force: true });
  const started = performance.now();
  const { status, stderr } = spawnSync(program, args, { cwd, encoding: 'utf8' });
  if (status !== 0) throw new Error(`${program} ${args.join(' ')} failed: ${stderr}`);
  return performance.now() - started;
}

/** The median time of each command. They take turns, so that a busy spell hits them alike. */
function measure(source) {
  const cwd = scratch({ 'work.js': source });
  const rounds = Array.from({ length: ROUNDS }, () =>
    Object.values(COMMANDS).map((command) => timeOnce(command, cwd)),
  );
  const median = (index) => rounds.map((times) => times[index]).sort((a, b) => a - b)[ROUNDS >> 1];
  return Object.fromEntries(Object.keys(COMMANDS).map((name, index) => [name, median(index)]));
}

const usual = Object.keys(WORKLOADS).filter((name) => isFull || WORKLOADS[name].atMost);
for (const name of chosen.length ? chosen : usual) {
  const { title, source, atMost = {} } = WORKLOADS[name];
  const times = measure(source);
  console.log(`${title}, Node ${process.version}`);
  for (const [label, ms] of Object.entries(times)) {
    const [ratio, target] = [ms / times['plain node'], atMost[label]];
    const figures = `${ms.toFixed(0).padStart(7)} ms${ratio.toFixed(2).padStart(8)}x`;
    const verdict = target ? `  at most ${target}x: ${ratio <= target ? 'met' : 'MISSED'}` : '';
    console.log(`  ${label.padEnd(24)}${figures}${verdict}`);
  }
}
