// readFile is four trips to the thread pool, so three immediates in a row always finish first.
const fs = require('fs');
fs.readFile(__filename, () => console.log('read'));
setImmediate(() => {
  console.log('turn 1');
  setImmediate(() => {
    console.log('turn 2');
    setImmediate(() => console.log('turn 3'));
  });
});
