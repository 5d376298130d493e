// Serves a page's folder on loopback, and answers its "fetch:" comments as a real server would.
'use strict';

const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const path = require('node:path');

const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css' };

/** The cases write theirs in full: "fetch: URL DELAYms STATUS BODY". */
async function serve({ file, source }) {
  const rules = [...source.matchAll(/^\s*fetch: (\S+) (\d+)ms (\w+) ?(.*)/gm)];
  const server = http.createServer((request, response) => {
    const fitting = rules.filter(([, url]) => url === request.url);
    if (fitting.length > 0) {
      const [, , delay, status, body] = fitting[0];
      if (fitting.length > 1) rules.splice(rules.indexOf(fitting[0]), 1);
      const headers = { 'content-type': 'application/json', 'cache-control': 'no-store' };
      // Chromium asks again when a socket only closes, so a failure is a reply that is no HTTP.
      const reply = () =>
        status === 'fail'
          ? request.socket.end('nonsense\r\n\r\n')
          : response.writeHead(status, headers).end(body);
      return setTimeout(reply, delay);
    }
    const found = path.join(path.dirname(file), new URL(request.url, 'http://site').pathname);
    if (!fs.existsSync(found)) return response.writeHead(404).end();
    const isSnippet = found === file && file.endsWith('.js');
    const type = isSnippet ? 'text/html' : (TYPES[path.extname(found)] ?? 'application/json');
    response.writeHead(200, { 'content-type': `${type}; charset=utf-8` });
    response.end(
      isSnippet ? `<!doctype html><body><script>${source}</script>` : fs.readFileSync(found),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}/${path.basename(file)}`,
    close: () => server.close().closeAllConnections(),
  };
}

module.exports = { serve };
