import { Readable, Transform } from 'node:stream';
import { pipeline } from 'node:stream/promises';

const upper = new Transform({
  transform(chunk, encoding, callback) {
    callback(null, chunk.toString().toUpperCase());
  },
});
await pipeline(Readable.from(['hello ', 'world']), upper, async function (source) {
  for await (const chunk of source) console.log(String(chunk));
});
console.log('Pipeline succeeded.');
