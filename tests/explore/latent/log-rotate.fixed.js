'use strict';
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const zlib = require('node:zlib');
const { pipeline } = require('node:stream/promises');
const { setTimeout: sleep } = require('node:timers/promises');

const root = fs.mkdtempSync(path.join(os.tmpdir(), 'log-rotate-'));
process.on('exit', () => fs.rmSync(root, { recursive: true, force: true }));
const log = path.join(root, 'app.log');
const archive = path.join(root, 'app.log.gz');
const lines = 'GET / 200\n'.repeat(500);

async function rotate() {
  const archived = pipeline(fs.createReadStream(log), zlib.createGzip(), fs.createWriteStream(archive));
  await Promise.all([archived, sleep(80)]);
  fs.truncateSync(log);
}

fs.writeFileSync(log, lines);
rotate().then(() => {
  const kept = zlib.gunzipSync(fs.readFileSync(archive)).length;
  const ok = kept === lines.length;
  console.log(ok ? 'ok the log was archived' : `FAIL the archive has ${kept} of ${lines.length} bytes`);
  process.exitCode = ok ? 0 : 1;
});
