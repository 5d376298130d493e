// A request that the program makes is shown with its method and URL, until it has ended.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { describe, it } = require('node:test');
const { loopscope, scratch } = require('../support/loopscope.js');
const { cleanEnv, needsProbe, traceNode } = require('./support.js');

const program = (body) => `const http = require('http');
  const server = http.createServer((request, response) => {
    if (request.url === '/cut') response.write('some', () => response.destroy());
    else if (request.url === '/hang') server.emit('hanging');
    else request.resume().on('end', () => response.writeHead(request.url === '/gone' ? 410 : 200).end('ok'));
  });
  const done = (request) => new Promise((resolve) =>
    request.on('response', (response) => response.resume()).on('error', () => {}).on('close', resolve));
  server.listen(0, '127.0.0.1', async () => {
    const host = '127.0.0.1:' + server.address().port, origin = 'http://' + host;
    ${body}
    server.close();
    server.closeAllConnections();
  });`;

/** Each outgoing request as its name, its status, and whether it failed. */
function outgoingOf(events) {
  const requests = [];
  for (const { event, stage, sequence, text, code } of events) {
    if (event !== 'outgoing') continue;
    if (stage === 'begin') requests[sequence - 1] = text.replace(/127\.0\.0\.1:\d+/, 'HOST');
    if (stage === 'end') requests[sequence - 1] += ` -> ${code ?? 'none'}${text ? ', failed' : ''}`;
  }
  return requests;
}

const trace = (body) => traceNode({ 'app.js': program(body) }, ['--detail', 'tasks', 'app.js']);

describe('an outgoing request', needsProbe, () => {
  it('has its method, URL and status, and no credentials', () => {
    const { events, tasks } = trace(`
      await done(http.get('http://me:hunter2@' + host + '/a?page=2&api_key=hunter2&x=1'));
      await done(http.request(origin + '/gone', { method: 'PUT', headers: { expect: '100-continue' } }).end('body'));
      await done(http.get(origin, { path: 'http://me:hunter2@' + host + '/proxied' }));
      await (await fetch(origin + '/b?X-Amz-Signature=hunter2#top', { method: 'POST', body: 'x' })).text();`);
    assert.deepEqual(outgoingOf(events), [
      'GET http://HOST/a?page=2&api_key=***&x=1 -> 200',
      'PUT http://HOST/gone -> 410',
      'GET http://HOST/proxied -> 200',
      'POST http://HOST/b?X-Amz-Signature=*** -> 200',
    ]);
    assert.doesNotMatch(JSON.stringify(events), /hunter2/);
    const sockets = events.filter(({ socket }) => socket).map(({ socket }) => tasks[socket].kind);
    assert.deepEqual(sockets, ['net', 'net', 'net', 'net']);
  });

  it('ends when it fails, or is given up', () => {
    const { events } = trace(`
      await done(http.get(origin + '/cut'));
      await fetch(origin + '/cut').then((response) => response.text()).catch(() => {});
      for (const ask of [(signal) => done(http.get(origin + '/hang', { signal })),
                         (signal) => fetch(origin + '/hang', { signal }).catch(() => {})]) {
        const controller = new AbortController();
        server.once('hanging', () => controller.abort());
        await ask(controller.signal);
      }
      await done(http.get({ socketPath: 'nothing.sock', host: 'nowhere', path: '/' }));`);
    const requests = outgoingOf(events);
    assert.deepEqual(requests.slice(0, 4), [
      'GET http://HOST/cut -> 200, failed',
      'GET http://HOST/cut -> 200, failed',
      'GET http://HOST/hang -> none, failed',
      'GET http://HOST/hang -> none, failed',
    ]);
    for (const request of requests) assert.match(request, /failed$/);
  });

  it('is in the listing, and in the viewer', () => {
    const cwd = scratch({
      'app.js': program(`await (await fetch(origin + '/pr' + 'ice')).text();`),
    });
    const options = { cwd, env: cleanEnv() };
    loopscope(['record', '--node', 'app.js', '-o', 'app.loop'], options);
    const { stdout } = loopscope(['trace', 'app.loop'], options);
    assert.match(stdout, /\d +> GET (http:\S+\/price)\n[^]*\d +< 200 GET \1\n/);
    loopscope(['export', 'app.loop', '-o', 'app.cast'], options);
    const frames = fs.readFileSync(`${cwd}/app.cast`, 'utf8');
    assert.match(frames, /\/price/);
  });
});
