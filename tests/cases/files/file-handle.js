// A FileHandle keeps its place in the file, and close() waits for what is in flight.
const fs = require('fs/promises');
const os = require('os');
const path = require('path');
async function main() {
  const file = path.join(os.tmpdir(), `loop-case-${process.pid}.handle`);
  const handle = await fs.open(file, 'w+');
  await fs.unlink(file);
  console.log((await handle.write('hello world')).bytesWritten);
  await handle.write(Buffer.from('[HELLO]'), 1, 5, 0);
  const { bytesRead, buffer } = await handle.read(Buffer.alloc(8, '.'), 2, 5, 0);
  console.log(bytesRead, buffer.toString());
  console.log(JSON.stringify(await handle.readFile('utf8')));
  await handle.truncate(4);
  handle.stat().then((stats) => console.log('size', stats.size));
  await handle.close();
  console.log('closed', handle.fd);
  await handle.stat().catch((error) => console.log(error.code, error.message));
}
main();
