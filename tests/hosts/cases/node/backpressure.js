const { Writable } = require('node:stream');

const slow = new Writable({
  highWaterMark: 2,
  write(chunk, _, done) { setImmediate(done) },
});
let i = 0;
(function pump() {
  while (i < 4) {
    const ok = slow.write('x');
    console.log('wrote', i++, ok);
    if (!ok) return slow.once('drain', pump);
  }
  slow.end(() => console.log('finished'));
})();
