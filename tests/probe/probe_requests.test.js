// A served request is a part, and every callback done for it is in that part.
'use strict';

const assert = require('node:assert/strict');
const { describe, it } = require('node:test');
const { major, needsProbe, partsOf, traceNode } = require('./support.js');

/** TLS with a pre-shared key needs no certificate. */
const PRELUDE = `const http = require('http'), https = require('https'), net = require('net');
  const say = console.log, sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const listen = (server, then) => server.listen(0, '127.0.0.1', () =>
    then({ host: '127.0.0.1', port: server.address().port }, server));
  const get = (to, path, via = http) => new Promise((resolve) =>
    via.get({ ...to, path }, (response) => response.resume().on('end', resolve)));
  const psk = Buffer.alloc(16, 1), tls = { ciphers: 'PSK', maxVersion: 'TLSv1.2' };
  const secureServer = { ...tls, pskCallback: () => psk };
  const secureClient = { ...tls, pskCallback: () => ({ psk, identity: 'test' }), checkServerIdentity() {} };
`;

/** Each line that a program prints opens with the path that it is done for, or with "none". */
function serve(source, { lines, detail = 'tasks' }) {
  const trace = traceNode({ 'app.js': PRELUDE + source }, ['--detail', detail, 'app.js']);
  const parts = partsOf(trace.events);
  for (const { name, said } of parts) {
    for (const line of said) assert.equal(name.split(' ')[1] ?? 'none', line.split(' ')[0], line);
  }
  assert.equal(parts.flatMap(({ said }) => said).length, lines);
  const requests = parts.slice(1);
  const results = requests.map(({ name, end }) => [name, end?.code, end?.text].filter(Boolean));
  return { ...trace, requests, results };
}

const BUSY_HANDLER = `async (request, response) => {
  const path = request.url.split('?')[0];
  say(path, 'begins');
  response.on('finish', () => say(path, 'finish')).on('close', () => say(path, 'close'));
  await new Promise((resolve) => request.resume().on('end', () => resolve(say(path, 'end'))));
  await sleep(path === '/a' ? 20 : 1);
  require('fs').stat('.', () => {
    say(path, 'stat');
    response.statusCode = path === '/b' ? 404 : 200;
    response.end('ok');
  });
}`;
const THREE = [
  ['GET /a', 200],
  ['GET /b', 404],
  ['GET /c', 200],
];

describe('a served request', needsProbe, () => {
  for (const detail of ['tasks', 'full']) {
    for (const via of ['http', 'https']) {
      it(`has its own callbacks on a kept-alive socket: ${via}, --detail ${detail}`, () => {
        const { results } = serve(
          `listen(${via}.createServer(secureServer, ${BUSY_HANDLER}), async (to, server) => {
            server.on('connection', () => say('none connection'));
            to.agent = new ${via}.Agent({ ...secureClient, keepAlive: true, maxSockets: 1 });
            for (const path of ['/a', '/b?secret=1', '/c']) await get(to, path, ${via});
            server.close();
          });`,
          { lines: 16, detail },
        );
        assert.deepEqual(results, THREE);
      });
    }
  }

  it('has its own callbacks when pipelined', () => {
    const { results, requests, events } = serve(
      `listen(http.createServer(${BUSY_HANDLER}), (to, server) => {
        const ask = (path, more = '') => 'GET ' + path + ' HTTP/1.1\\r\\nHost: x\\r\\n' + more + '\\r\\n';
        net.connect(to).resume().on('end', () => server.close())
          .write(ask('/a') + ask('http://me:secret@x/b') + ask('/c', 'Connection: close\\r\\n'));
      }).prependListener('request', (request) => (request.url = request.url.replace(/.*@x/, '')));`,
      { lines: 15 },
    );
    assert.deepEqual(results, THREE);
    // No callback begins in one request and goes on to read or to finish another.
    let part;
    for (const event of events) {
      if (event.event === 'start') part = event.part;
      if (event.stage === 'begin') assert.equal(part, undefined);
      if (event.stage === 'end') assert.equal(requests[part - 1].end, event);
    }
  });

  it('has a body that arrives in later reads', () => {
    const { results } = serve(
      `const clients = {};
      listen(http.createServer((request, response) => {
        const client = clients[request.url];
        client.write('1');
        request.on('data', (chunk) => {
          say(request.url, 'data');
          if (chunk < 3) client.write(String(Number(chunk) + 1));
          else client.end();
        });
        request.on('end', () => response.end(say(request.url, 'end')));
      }), (to, server) => {
        let left = 2;
        for (const path of ['/a', '/b']) {
          clients[path] = http.request({ ...to, path, method: 'POST' }, (response) =>
            response.resume().on('end', () => --left || server.close()));
          clients[path].flushHeaders();
        }
      });`,
      { lines: 8 },
    );
    assert.deepEqual(results.sort(), [
      ['POST /a', 200],
      ['POST /b', 200],
    ]);
  });

  it('is told apart if it is aborted, or never answered', () => {
    const { results } = serve(
      `let client;
      listen(http.createServer((request, response) => {
        if (request.url === '/never') process.exit();
        response.on('close', () => say(request.url, 'close'));
        if (request.url === '/half') response.write('some');
        else if (request.url === '/whole') response.end('all').socket.destroy();
        else client.destroy();
      }), async (to, server) => {
        for (const path of ['/left', '/half', '/whole', '/never']) {
          client = http.get({ ...to, path, agent: false }, () => client.destroy());
          await new Promise((resolve) => client.on('error', () => {}).on('close', resolve));
          await new Promise(function check(resolve) {
            server.getConnections((_, count) => count ? setTimeout(check, 1, resolve) : setTimeout(resolve, 1));
          });
        }
      });`,
      { lines: 3 },
    );
    assert.deepEqual(results, [
      ['GET /left', 'aborted before it was answered'],
      ['GET /half', 200, 'aborted before the response was complete'],
      ['GET /whole', 200],
      ['GET /never'],
    ]);
  });

  it('has the answers that it asked a shared socket for', () => {
    serve(
      `listen(net.createServer((socket) => socket.pipe(socket)).unref(), (echo) => {
        let shared, answered;
        const ask = (text) => new Promise((resolve) => {
          answered = resolve;
          shared ??= net.connect(echo).on('data', (text) => answered(say(String(text))));
          shared.write(text);
        });
        let to;
        listen(http.createServer(async (request, response) => {
          await ask(request.url);
          if (request.url === '/a') await get(to, '/b');
          response.end();
        }), async (address, server) => {
          await get((to = address), '/a');
          await ask('none');
          shared.end();
          server.close();
        });
      });`,
      { lines: 3 },
    );
  });

  for (const detail of ['tasks', 'full']) {
    it(`has its turn in a pool of one upstream socket, at --detail ${detail}`, () => {
      const { requests } = serve(
        `listen(http.createServer((_, response) => setTimeout(() => response.end('ok'), 5)), (up, upstream) => {
          up.agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
          listen(http.createServer((request, response) => {
            http.get({ ...up, path: '/up' }, (answer) => {
              say(request.url, 'answered');
              answer.resume().on('end', () => response.end(say(request.url, 'end')));
            });
          }), async (to, server) => {
            await Promise.all(['/a', '/b', '/c'].map((path) => get(to, path)));
            await get(to, '/d');
            server.close();
            upstream.close();
          });
        });`,
        { lines: 8, detail },
      );
      assert.equal(requests.length, 8);
    });
  }

  it('keeps nothing that outlasts it: timers of Node’s, intervals, servers', () => {
    const { requests, tasks } = serve(
      `const server = http.createServer({ keepAliveTimeout: 1 }, (request, response) => {
        response.write('a date is sent');
        request.socket.on('close', () => { say('none closed'); server.close(); });
        // The Date header's timer fires within a second, while the request is open.
        setTimeout(() => response.end(), 1010);
        response.on('finish', () => {
          const beat = setInterval(() => clearInterval(beat, say('none beat')), 1);
          setTimeout(() => say('/a afterwards'), 1);
        });
      });
      listen(server, (to) => net.connect(to).resume().write('GET /a HTTP/1.1\\r\\nHost: x\\r\\n\\r\\n'));`,
      { lines: 3 },
    );
    const timers = tasks.filter(({ kind, internal }) => kind === 'timeout' && internal);
    assert.ok(timers.length >= 2 && timers.every(({ part }) => !part));
    assert.ok(requests[0].runs.every(({ task }) => !timers.includes(tasks[task])));
  });

  it('is a part under HTTP/2', { skip: major < 22 && 'Node 20 does not announce streams' }, () => {
    const { results } = serve(
      `const http2 = require('http2');
      listen(http2.createServer(${BUSY_HANDLER}), async (to, server) => {
        const session = http2.connect('http://127.0.0.1:' + to.port);
        await Promise.all(['/a', '/b?secret=1', '/c'].map((path) => new Promise((resolve) =>
          session.request({ ':path': path }).resume().on('close', resolve))));
        session.close();
        server.close();
      });`,
      { lines: 15 },
    );
    assert.deepEqual(results, THREE);
  });

  it('loads no module into a program that serves none', () => {
    const source = `console.log(process.moduleLoadList.filter((name) => /http|undici/.test(name)));`;
    const { runs } = traceNode({ 'app.js': source });
    assert.equal(runs[0].printed, '[]\n');
  });
});
