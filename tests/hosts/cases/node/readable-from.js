const { Readable } = require('stream');

const letters = Readable.from(['a', 'b', 'c']);
letters.on('data', (chunk) => console.log('data', chunk));
letters.on('end', () => console.log('end'));
process.nextTick(() => console.log('tick'));
console.log('sync');
