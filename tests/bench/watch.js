// Whether a server can stay under watch: the memory and disk of `record --last 10` and of the
// server, late in a long run beside early in it. MINUTES sets its length, RATE the requests a second,
// and DETAIL the level of detail.
'use strict';

const fs = require('node:fs');
const http = require('node:http');
const path = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');
const { loopscope, parseLines, scratch, start, waitFor } = require('../support/loopscope.js');

const SECONDS = Number(process.env.MINUTES ?? 1.5) * 60;
const RATE = Number(process.env.RATE ?? 200);
const DETAIL = process.env.DETAIL ?? 'full';
const LAST = 10;
const TICK_MS = 50;
const MAX_IN_FLIGHT = 50;
const LEVEL_AT_MOST = 1.25;

const cwd = scratch({
  'server.js': `const express = require(${JSON.stringify(require.resolve('express'))});
const { readFile } = require('node:fs/promises');
const { setTimeout: sleep } = require('node:timers/promises');

const app = express();
app.use(express.json());
app.get('/users/:id', async function user(request, response) {
  const [source] = await Promise.all([readFile(__filename), sleep(2)]);
  response.json({ id: request.params.id, bytes: source.length });
});
app.post('/notes/:id', function note(request, response) {
  console.log('note', request.params.id, request.body.text);
  setImmediate(() => response.status(201).end());
});
setInterval(function sweep() {}, 1000);
const server = app.listen(0, '127.0.0.1', () => {
  require('node:fs').writeFileSync('ready', process.pid + ' ' + server.address().port + '\\n');
});
`,
});

const residentMb = (pid) =>
  Number(/^VmRSS:\s*(\d+)/m.exec(fs.readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;

/** What the files that it has open, and that have no name, take up. */
function diskMb(pid) {
  const sizes = fs.readdirSync(`/proc/${pid}/fd`).map((fd) => {
    const file = fs.statSync(`/proc/${pid}/fd/${fd}`, { throwIfNoEntry: false });
    return file?.isFile() && file.nlink === 0 ? file.blocks * 512 : 0;
  });
  return sizes.reduce((sum, size) => sum + size, 0) / 2 ** 20;
}

function makeLoad(port) {
  const agent = new http.Agent({ keepAlive: true, maxSockets: 10 });
  const load = { sent: 0, answered: 0, failed: 0 };
  const send = (id) => {
    const posts = id % 4 === 0;
    const options = { host: '127.0.0.1', port, agent, method: posts ? 'POST' : 'GET' };
    // Some clients do not come back, so sockets come and go too.
    const connection = id % 50 ? 'keep-alive' : 'close';
    const headers = { 'content-type': 'application/json', connection };
    http
      .request({ ...options, headers, path: `/${posts ? 'notes' : 'users'}/${id}` }, (response) =>
        response.resume().on('end', () => load.answered++),
      )
      .on('error', () => load.failed++)
      .end(posts ? JSON.stringify({ text: `number ${id}` }) : undefined);
  };
  const timer = setInterval(() => {
    for (let n = 0; n < (RATE * TICK_MS) / 1000; n++) {
      if (load.sent - load.answered - load.failed < MAX_IN_FLIGHT) send(load.sent++);
    }
  }, TICK_MS);
  load.stop = () => (clearInterval(timer), agent.destroy());
  return load;
}

/** The peak of the last third, beside that of the third which follows the first two windows. */
function reportLevel(what, samples) {
  const settled = samples.slice((2 * LAST * 1000) / TICK_MS / 2);
  const third = Math.floor(settled.length / 3);
  const [early, late] = [settled.slice(0, third), settled.slice(-third)].map((some) =>
    some.reduce((most, mb) => Math.max(most, mb), 0),
  );
  const ratio = late === early ? 1 : late / early;
  console.log(
    `${what.padEnd(58)}${`${late.toFixed(1)} MB`.padStart(12)}${`${early.toFixed(1)} MB`.padStart(12)}` +
      `${ratio.toFixed(2).padStart(8)}x  at most ${LEVEL_AT_MOST}  ${ratio <= LEVEL_AT_MOST ? 'met' : 'MISSED'}`,
  );
}

async function main() {
  const options = ['--node', '--detail', DETAIL, '--last', `${LAST}`, '-o', 'server.loop'];
  const recorder = start(['record', ...options, 'server.js'], { cwd, timeout: 0 });
  const samples = { ours: [], disk: [], server: [] };
  let load;
  try {
    const ready = path.join(cwd, 'ready');
    const line = await waitFor(
      'the server',
      () => fs.existsSync(ready) && fs.readFileSync(ready, 'utf8'),
    );
    const [pid, port] = line.split(' ').map(Number);
    load = makeLoad(port);
    for (const until = Date.now() + SECONDS * 1000; Date.now() < until; await sleep(2 * TICK_MS)) {
      samples.ours.push(residentMb(recorder.child.pid));
      samples.disk.push(diskMb(recorder.child.pid));
      samples.server.push(residentMb(pid));
    }
  } finally {
    recorder.child.kill('SIGTERM');
    await recorder.ended;
    load?.stop();
  }
  console.log(`express for ${SECONDS} s under --last ${LAST}: ${load.answered} requests answered`);
  reportLevel("  loopscope's memory, late / early", samples.ours);
  reportLevel('  its temporary files and the ring', samples.disk);
  reportLevel("  the server's memory", samples.server);

  const outline = loopscope(['outline', '--json', 'server.loop'], { cwd });
  const requests = parseLines(outline.stdout).filter(({ part }) => part === 'request');
  if (outline.status !== 0 || !requests.length) throw new Error(recorder.stderr + outline.stderr);
  const mb = fs.statSync(path.join(cwd, 'server.loop')).size / 2 ** 20;
  const seconds = (requests.at(-1).time - requests[0].time) / 1000;
  console.log(
    `  the recording opens: ${mb.toFixed(1)} MB, ${requests.length} requests in ${seconds.toFixed(1)} s`,
  );
}

main().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
