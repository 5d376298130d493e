'use strict';
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');

const root = fs.mkdtempSync(path.join(os.tmpdir(), 'settings-save-'));
process.on('exit', () => fs.rmSync(root, { recursive: true, force: true }));
const file = path.join(root, 'settings.json');

let drafts = 0;
async function writeAtomically(settings) {
  const draft = `${file}.${++drafts}`;
  await fs.promises.writeFile(draft, JSON.stringify(settings));
  await fs.promises.rename(draft, file);
}

let saved = Promise.resolve();
function save(settings) {
  saved = saved.then(() => writeAtomically(settings));
  return saved;
}

async function main() {
  await Promise.all([save({ theme: 'light' }), sleep(80).then(() => save({ theme: 'dark' }))]);
  const { theme } = JSON.parse(await fs.promises.readFile(file, 'utf8'));
  console.log(theme === 'dark' ? 'ok the last save won' : `FAIL the theme went back to ${theme}`);
  process.exitCode = theme === 'dark' ? 0 : 1;
}

main();
