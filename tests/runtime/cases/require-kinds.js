// require() finds files, folders, JSON and ES modules, and tolerates a cycle.
console.log(require('./lib/data'), require('./lib/cycle').sawMain, require('./lib/typed').answer);
console.log(require('./lib/cycle.js') === require('./lib/../lib/cycle'), require.main === module, this === exports);
for (const name of ['./nowhere', 'node:nothing', './lib/waits.mjs']) {
  try { require(name); } catch (error) { console.log(error.code); }
}
