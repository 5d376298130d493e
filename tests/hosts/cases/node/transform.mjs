import { Readable, Transform } from 'node:stream';
import { pipeline } from 'node:stream/promises';

const upper = new Transform({
  transform(chunk, encoding, callback) {
    callback(null, chunk.toString().toUpperCase());
  },
});
await pipeline(Readable.from(['hello ', 'world']), upper, async function (source) {
  let text = '';
  for await (const chunk of source) text += chunk;
  console.log(text);
});
console.log('Pipeline succeeded.');
