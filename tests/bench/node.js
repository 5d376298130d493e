// What --node costs: wall time from start to exit, beside plain Node and Node's own trace events.
// Arguments choose workloads by name. ROUNDS sets how often each command runs. OTHER may name
// another build of loopscope, to time beside this one.
'use strict';

const { spawnSync } = require('node:child_process');
const { rmSync } = require('node:fs');
const { binary, scratch } = require('../support/loopscope.js');

const ROUNDS = Number(process.env.ROUNDS ?? 5);
const HTTP_AT_MOST = 1.5;
const HTTP_IN_FULL_AT_MOST = 4;

const WORKLOADS = {
  http: {
    title: '5,000 HTTP requests',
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
    source: `(async function main() { for (let i = 0; i < 1e6; i++) await i; })();`,
  },
};

const record = (detail, program = binary) => [
  ...[program, 'record', '--node', 'work.js', '-o', 'work.loop'],
  ...['--detail', detail, '--max-events', '0'],
];
const COMMANDS = {
  plain: ['node', 'work.js'],
  traceEvents: ['node', '--trace-event-categories', 'node.async_hooks', 'work.js'],
  tasks: record('tasks'),
  ...(process.env.OTHER && { other: record('tasks', process.env.OTHER) }),
  full: record('full'),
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

const verdict = (target, met) => `${target}: ${met ? 'met' : 'MISSED'}`;

const chosen = process.argv.slice(2);
for (const name of chosen.length ? chosen : Object.keys(WORKLOADS)) {
  const times = measure(WORKLOADS[name].source);
  const print = (label, ms, ...verdicts) => {
    const figures = `${ms.toFixed(0).padStart(7)} ms${(ms / times.plain).toFixed(2).padStart(8)}x`;
    console.log(`  ${label.padEnd(24)}${figures}  ${verdicts.join('; ')}`.trimEnd());
  };
  const cheaper = verdict('under trace events', times.tasks < times.traceEvents);
  const bounded = verdict(`at most ${HTTP_AT_MOST}x`, times.tasks <= HTTP_AT_MOST * times.plain);
  // Trace events cost nothing where there are no callbacks.
  const targets = { http: [cheaper, bounded], computing: [] }[name] ?? [cheaper];
  console.log(WORKLOADS[name].title);
  print('plain node', times.plain);
  print("Node's trace events", times.traceEvents);
  print('--node --detail tasks', times.tasks, ...targets);
  if (times.other) print('  the other build', times.other);
  const isMet = times.full <= HTTP_IN_FULL_AT_MOST * times.plain;
  const inFull = verdict(`at most ${HTTP_IN_FULL_AT_MOST}x`, isMet);
  print('--node --detail full', times.full, ...(name === 'http' ? [inFull] : []));
}
