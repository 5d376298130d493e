// Writing to descriptor 1 is output like any other.
const fs = require('fs');
console.log('before');
console.log(fs.writeSync(1, 'direct ✓\n'));
fs.writeFileSync(1, 'whole\n');
fs.write(1, 'later\n', (error, count, text) => console.log(error, count, JSON.stringify(text)));
