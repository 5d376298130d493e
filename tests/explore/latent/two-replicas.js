'use strict';
// Either replica will do, so this fails only when both writes are slow.
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');

const root = fs.mkdtempSync(path.join(os.tmpdir(), 'two-replicas-'));
process.on('exit', () => fs.rmSync(root, { recursive: true, force: true }));
const primary = path.join(root, 'primary');
const backup = path.join(root, 'backup');

function put(value) {
  return Promise.all([
    fs.promises.writeFile(primary, value),
    fs.promises.writeFile(backup, value),
  ]);
}

function get() {
  const copies = [primary, backup].filter(fs.existsSync).map((file) => fs.readFileSync(file, 'utf8'));
  return copies.find(Boolean);
}

async function main() {
  const stored = put('order 17');
  await sleep(70);
  const found = get();
  await stored;
  console.log(found ? `ok read ${found}` : 'FAIL neither replica has the order');
  process.exitCode = found ? 0 : 1;
}

main();
