'use strict';
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { fork } = require('node:child_process');
const { once } = require('node:events');
const { setTimeout: sleep } = require('node:timers/promises');

function serve(templateFile) {
  let template = '';
  fs.readFile(templateFile, 'utf8', (error, text) => {
    template = text;
    process.send('ready');
  });
  process.on('message', (name) => process.send(template.replace('NAME', name)));
}

async function main() {
  const root = fs.mkdtempSync(path.join(os.tmpdir(), 'forked-renderer-'));
  process.on('exit', () => fs.rmSync(root, { recursive: true, force: true }));
  const templateFile = path.join(root, 'greeting.txt');
  fs.writeFileSync(templateFile, 'Hello, NAME');

  const renderer = fork(__filename, ['--serve', templateFile]);
  await once(renderer, 'message');
  await sleep(80);
  renderer.send('Ada');
  const [page] = await once(renderer, 'message');
  renderer.disconnect();
  const ok = page === 'Hello, Ada';
  console.log(ok ? 'ok the page was rendered' : `FAIL the page is ${JSON.stringify(page)}`);
  process.exitCode = ok ? 0 : 1;
}

if (process.argv[2] === '--serve') serve(process.argv[3]);
else main();
