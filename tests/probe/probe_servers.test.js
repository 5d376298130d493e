// Real frameworks under concurrent requests, and what is found in a server that is stopped.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { describe, it } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const {
  loopscope,
  parseLines,
  scratch,
  start,
  traceEvents,
  waitFor,
} = require('../support/loopscope.js');
const { cleanEnv, nap, needsProbe, partsOf } = require('./support.js');

const SHOP = path.join(__dirname, 'fixtures', 'shop.js');
const CLIENTS = 50;

/** Records a program until `visit` has done with it, and then stops it as Ctrl-C does. */
async function recordUntil(args, files, visit) {
  const cwd = scratch({ ...files, ready: '' });
  const run = start(['record', '--node', '-o', 'run.loop', ...args], { cwd, env: cleanEnv() });
  try {
    const ready = await waitFor('the program', () => fs.readFileSync(`${cwd}/ready`, 'utf8'));
    await visit?.(ready, cwd);
  } finally {
    run.child.kill('SIGINT');
    await run.ended;
  }
  const ask = (command) => parseLines(loopscope([command, '--json', 'run.loop'], { cwd }).stdout);
  return { cwd, ask };
}

/** How long callbacks take is up to the machine. */
const untimed = (findings) => findings.filter(({ finding }) => !/blocking|lag/.test(finding));

function visitShop(framework, detail, extra = async () => {}) {
  const args = [SHOP, '--detail', detail, '--', framework, 'ready'];
  return recordUntil(args, { served: '' }, async (port, cwd) => {
    let answers = 0;
    const get = async (target, options) => {
      const response = await fetch(`http://127.0.0.1:${port}${target}`, options);
      answers++;
      return response.json();
    };
    const headers = { 'content-type': 'application/json' };
    const body = JSON.stringify({ item: 'tea' });
    const buy = (_, id) => get(`/cart/${id}?from=ad`, { method: 'POST', headers, body });
    await Promise.all([...Array.from({ length: CLIENTS }, buy), extra(get)]);
    // A client can have its answer before the server has run again.
    await waitFor('the server', () => fs.statSync(`${cwd}/served`).size === answers);
  });
}

for (const [framework, detail] of [
  ['express', 'full'],
  ['fastify', 'tasks'],
]) {
  describe(framework, needsProbe, () => {
    it(`has a part for each of ${CLIENTS} concurrent requests, and no finding`, async () => {
      const { cwd, ask } = await visitShop(framework, detail);
      const parts = partsOf(traceEvents(['run.loop'], { cwd })).slice(1);
      assert.equal(new Set(parts.map(({ name }) => name)).size, CLIENTS);
      for (const { name, said } of parts) {
        const [, cart] = /^POST (\/cart\/\d+)$/.exec(name);
        assert.deepEqual(said, [`${cart} begins`, `${cart} has tea`]);
      }
      const rows = ask('outline').filter(({ part }) => part === 'request');
      assert.equal(rows.length, CLIENTS);
      for (const { busy, io, loop, duration } of rows) {
        assert.ok(busy > 0 && Math.abs(busy + io + loop - duration) < 0.002);
      }
      assert.deepEqual(untimed(ask('findings')), []);
      assert.match(loopscope(['findings', 'run.loop'], { cwd }).stdout, /still listening/);
    });

    it('has its stall and its stuck handler named', async () => {
      const other = detail === 'full' ? 'tasks' : 'full';
      const { ask } = await visitShop(framework, other, async (get) => {
        get('/checkout').catch(() => {});
        await get('/report');
        while (!(await get('/queue')).waiting);
        await sleep(150);
      });
      const found = ask('findings');
      // It is `await` once the request has waited a second, and `alive` before.
      const [stuck, ...others] = untimed(found);
      assert.match(stuck.title, /GET \/checkout is unanswered$/);
      assert.deepEqual([stuck.file.endsWith('shop.js'), others], [true, []]);
      assert.ok(found.some(({ title }) => title.startsWith('addUp blocked')));
      const rows = ask('outline');
      assert.equal(rows.find(({ name }) => name === 'GET /checkout').status, 'unfinished');
      assert.ok(rows.find(({ name }) => name === 'GET /report').busy > 250);
    });
  });
}

describe('what keeps a stopped program alive', needsProbe, () => {
  const PRELUDE = `const http = require('http'), net = require('net'), { spawn, fork } = require('child_process');
    const ready = () => setImmediate(() => setImmediate(() => require('fs').writeFileSync('ready', 'yes')));
    const serve = (handler, then) => { const server = http.createServer(handler).listen(0, '127.0.0.1',
      () => then({ host: '127.0.0.1', port: server.address().port }, server)); };\n`;

  async function alive(source, files) {
    const { ask } = await recordUntil(['app.js'], { 'app.js': PRELUDE + source, ...files });
    return ask('findings')
      .filter(({ finding }) => finding === 'alive')
      .map(({ title, times }) => `${title.replace(/:\d+| on line \d+/, '')}, ${times}`)
      .sort();
  }

  it('is the unanswered request, not its closed server, its socket or its timer', async () => {
    const source = `let server;
      serve(() => { setTimeout(() => {}, 1e6); server.close(); ready(); },
        (to, made) => { server = made; http.get({ ...to, path: '/checkout' }); });`;
    assert.deepEqual(await alive(source), [
      'GET /checkout is unanswered, 1',
      'the answer to GET http://127.0.0.1/checkout has not come, 1',
    ]);
  });

  it('is the connection that a closed server waits for', async () => {
    const source = `const server = net.createServer(() => { server.close(); ready(); })
      .listen(0, '127.0.0.1', () => net.connect(server.address().port, '127.0.0.1').unref());`;
    const found = await alive(source);
    assert.ok(found.includes('a connection is keeping the loop alive, 1'), found.join());
    assert.doesNotMatch(found.join(), /listen/);
  });

  it('is a server that has served nothing', async () => {
    assert.deepEqual(await alive('serve(() => {}, ready);'), [
      'Server.listen is keeping the loop alive, 1',
    ]);
  });

  it('is a server that a test has left open', async () => {
    const source = `require('node:test')('leaks', (t, done) => serve((_, response) => response.end(),
      (to) => http.get(to, (response) => response.resume().on('end', () => done(void ready())))));`;
    assert.match((await alive(source)).join(), /Server.listen is keeping/);
  });

  it('is no worker of a server that has served', async () => {
    const source = `new (require('worker_threads').Worker)('./idle.js').on('message', () =>
      serve((_, response) => response.end(),
        (to) => http.get(to, (response) => response.resume().on('end', ready))));`;
    const idle = `require('worker_threads').parentPort.on('message', () => {}).postMessage('up');`;
    assert.deepEqual(await alive(source, { 'idle.js': idle }), []);
  });

  it('is no timer of a server that still listens, nor a request caught in mid-course', async () => {
    const source = `setInterval(function sweep() {}, 1e6);
      serve(() => setTimeout(() => {}, 1e6, process.kill(process.ppid, 'SIGINT')), (to) => http.get(to));`;
    const cwd = scratch({ 'app.js': PRELUDE + source });
    loopscope(['record', '--node', 'app.js', '-o', 'run.loop'], { cwd, env: cleanEnv() });
    const ask = (command) => parseLines(loopscope([command, '--json', 'run.loop'], { cwd }).stdout);
    const request = ask('outline').find(({ part }) => part === 'request');
    const titles = ask('findings').map(({ title }) => title);
    assert.doesNotMatch(titles.join(), /sweep/);
    // A machine can be so busy that the stop takes a second.
    assert.equal(titles.includes('GET / is unanswered'), request.duration >= 1000);
  });

  for (const [state, callback] of Object.entries({
    running: 'response.end(); stop();',
    queued: 'stopNext(); queueMicrotask(() => response.end());',
  })) {
    it(`is not a request whose callback is ${state}, until it has been open for a second`, () => {
      for (const wait of [150, 1100]) {
        const source = `const stop = () => process.kill(process.pid, 'SIGINT');
          let stopNext;
          new Promise((resolve) => { stopNext = resolve; }).then(stop);
          serve((_, response) => setTimeout(() => { ${callback} }, ${wait}), (to) => http.get(to));`;
        const cwd = scratch({ 'app.js': PRELUDE + source });
        const run = (...args) => loopscope(args, { cwd, env: cleanEnv() }).stdout;
        run('record', '--node', 'app.js', '-o', 'run.loop');
        const request = parseLines(run('outline', '--json', 'run.loop')).at(-1);
        assert.equal(request.status, 'unfinished');
        assert.match(
          run('findings', 'run.loop').replace(/\s+/g, ' '),
          request.duration >= 1000
            ? /GET \/ is unanswered.* One of its callbacks was running, or about to\./
            : /Not covered:.* whether GET \/ would have been answered/,
        );
      }
    });
  }

  it('is one spawn, and not its pipes too', async () => {
    assert.deepEqual(await alive(`spawn('cat').on('spawn', ready);`), [
      'child_process.spawn is keeping the loop alive, 1',
    ]);
  });

  it('is nothing in a child that its parent has killed', async () => {
    const source = `const child = fork('child.js').on('message', () => child.kill()).on('close', ready);
      setInterval(function own() {}, 1e6);`;
    const child = `setInterval(function beat() {}, 1e6); setImmediate(() => process.send('up'));`;
    assert.deepEqual(await alive(source, { 'child.js': child }), [
      'own is keeping the loop alive, 1',
    ]);
  });

  it('is nothing in the first process of a command, if its parent has killed that', async () => {
    const files = {
      'node_modules/pool.js': `${PRELUDE} setInterval(() => {}, 1e6);
        const child = fork('child.js').on('message', () => child.kill()).on('close', ready);`,
      'child.js': `setInterval(function beat() {}, 1e6); setImmediate(() => process.send('up'));`,
    };
    const { ask } = await recordUntil(['--', 'node', 'node_modules/pool.js'], files);
    assert.deepEqual(untimed(ask('findings')), []);
  });
});

describe('a request with no answer', needsProbe, () => {
  /** Asks for each path, and runs `then` once the handler has seen them all. */
  function findingsOf(paths, handler, then) {
    const source = `const http = require('http'), paths = ${JSON.stringify(paths)};
      let clients, left = paths.length;
      const server = http.createServer(async (request, response) => {
        if (!--left) setImmediate(() => { ${then} });
        ${handler}
      }).listen(0, '127.0.0.1', () => {
        const to = { host: '127.0.0.1', port: server.address().port };
        clients = paths.map((path) => http.get({ ...to, path }).on('error', () => {}));
      });`;
    const cwd = scratch({ 'app.js': source });
    const { stdout } = loopscope(['findings', '--node', 'app.js'], { cwd, env: cleanEnv() });
    return stdout.replace(/\s+/g, ' ');
  }

  it('is a finding once its client gives up, unless it had work under way', () => {
    const said = findingsOf(
      ['/forgotten', '/slow', '/last'],
      `if (request.url === '/slow') setTimeout(() => response.end(), 1e6).unref();`,
      `setTimeout(() => { clients.forEach((client) => client.destroy()); server.close(); }, 1100);`,
    );
    assert.match(said, /alive: GET \/forgotten was never answered/);
    assert.doesNotMatch(said, /slow was never/);
    assert.match(said, /Not covered:.* whether GET \/slow.* would have been answered/);
  });

  it('is a finding if it had waited long when the program exited', () => {
    const stuck = 'await new Promise(() => {});';
    const said = findingsOf(['/checkout'], stuck, 'setTimeout(process.exit, 1100);');
    assert.match(said, /alive: GET \/checkout is unanswered.*program exited.*held at this await/);
    assert.match(said, /Not covered:.* still open when process.exit\(\) was called/);
  });

  it('is not said to have waited for a block that it had nothing ready behind', () => {
    const said = findingsOf(
      ['/stuck', '/due', '/block'],
      `if (request.url === '/due') setInterval(() => {}, 20);`,
      `${nap(300)}
       setTimeout(process.exit, 50);`,
    );
    assert.match(said, /blocking:.* The request GET \/due had to wait/);
  });

  it('is a finding in a recording that stops short, once it has waited long', () => {
    const cwd = scratch({
      'app.js': `const http = require('http');
        const server = http.createServer(async function hang() {
          setTimeout(() => { console.log('x'.repeat(1e5)); process.exit(); }, 1500).unref();
          await new Promise(() => {});
        }).listen(0, '127.0.0.1', () => http.get({ host: '127.0.0.1', port: server.address().port }));
        setInterval(function beat() {}, 50);`,
    });
    loopscope(['record', '--node', 'app.js', '-o', 'run.loop'], { cwd, env: cleanEnv() });
    const bytes = fs.readFileSync(`${cwd}/run.loop`);
    fs.writeFileSync(`${cwd}/cut.loop`, bytes.subarray(0, bytes.indexOf('x'.repeat(1000))));
    const found = parseLines(loopscope(['findings', '--json', 'cut.loop'], { cwd }).stdout);
    const [stuck, ...others] = untimed(found);
    assert.match(stuck.title, /GET \/ is unanswered$/);
    assert.deepEqual(others, []);
  });

  it('is named however soon the program exited', () => {
    assert.match(findingsOf(['/checkout'], '', 'process.exit();'), /GET \/checkout/);
  });
});

describe('a server that crashes', needsProbe, () => {
  const source = `const http = require('http');
    const server = http.createServer(() => setTimeout(function boom() {
      throw new RangeError('no such seat');
    })).listen(0, '127.0.0.1', () => http.get({ host: '127.0.0.1', port: server.address().port }));`;

  it('has its error in what record, outline and findings say', () => {
    const cwd = scratch({ 'app.js': source });
    const error = /RangeError: no such seat \(app\.js:3\)/;
    const run = (...args) => loopscope(args, { cwd, env: cleanEnv() });
    assert.match(run('record', '--node', 'app.js', '-o', 'run.loop').stderr, error);
    assert.match(parseLines(run('outline', '--json', 'run.loop').stdout)[0].reason, error);
    const said = run('findings', 'run.loop').stdout.replace(/\s+/g, ' ');
    assert.match(said, new RegExp(`Not covered:.* had it not died of ${error.source}`));
  });
});
