// Seeded programs that are nothing but races, built from what makes a guarantee hard to be sure
// of: promises with several settlers or late subscribers, combinators over racing inputs, timers
// that share lists, intervals and refresh(). Every line of output is unique, and no callback's
// calls depend on the order. `node tangle.js SEED` prints one.
'use strict';

const { Random } = require('../conformance/random');

const PRELUDE = `const fs = require('fs');
const timers = require('timers/promises');
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const check = () => new Promise((resolve) => setImmediate(resolve));
let open;
const gate = new Promise((resolve) => (open = resolve));`;

function tangle(seed) {
  const random = new Random(`tangle ${seed}`);
  let serial = 0;
  let budget = 12;
  const shared = [];

  const delay = () => random.pick([1, 1, 2, 3, 4]);
  const log = () => `console.log('n${++serial}');`;
  const body = (depth) => {
    budget--;
    const count = depth < 3 ? random.pick([0, 0, 1, 1, 2]) : 0;
    return [log(), ...Array.from({ length: count }, () => statement(depth + 1))].join('\n');
  };
  const callback = (depth) => `() => {\n${body(depth)}\n}`;
  const input = () =>
    random.pick([
      () => `sleep(${delay()})`,
      () => 'check()',
      () => `fs.promises.stat('.')`,
      () => 'fs.promises.readFile(__filename)',
      () => `timers.setTimeout(${delay()})`,
      () => 'Promise.resolve()',
      () => 'gate',
      () => random.pick(['gate', ...shared]),
      () => random.pick(['gate', ...shared]),
    ])();
  const macrotask = (run) =>
    random.pick([`setTimeout(${run}, ${delay()})`, `setImmediate(${run})`, `fs.stat('.', ${run})`]);
  const resolver = () =>
    macrotask(`() => {\n${log()}\ndone(${random.pick(['', `sleep(${delay()})`])});\n}`);
  const promise = () =>
    random.pick([
      input,
      input,
      input,
      () => `Promise.${random.pick(['all', 'all', 'race', 'any'])}([${input()}, ${input()}])`,
      () => `${input()}.then(() => ${input()})`,
      () => `new Promise((done) => {\nsetTimeout(done, ${delay()});\nsetImmediate(done);\n})`,
      () =>
        `(async () => {\nawait ${input()};\n${log()}\n${random.pick(['', `return ${input()};`])}\n})()`,
      () => `(async () => ${random.pick(['1', input()])})()`,
      () => `${input()}.finally(() => {\n${log()}\n})`,
      () => `new Promise((done) => ${macrotask(`() => {\n${log()}\ndone();\n}`)})`,
      () => `new Promise((done) => {\n${resolver()};\n${resolver()};\n})`,
      () => `new Promise((done) => {\nconst id = setTimeout(done, ${delay()});
${macrotask(`() => {\n${log()}\nclearTimeout(id);\n${resolver()};\n}`)};\n})`,
    ])();
  const interval = () => {
    const name = `n${++serial}`;
    return `{\nlet beats = 0;\nconst id = setInterval(() => {
console.log('${name}.' + ++beats);\nif (beats === 2) clearInterval(id);\n}, ${delay()});\n}`;
  };
  const refreshed = () => {
    const name = `n${++serial}`;
    return `{\nlet fired = 0;
const id = setTimeout(() => console.log('${name}.' + ++fired), ${delay()});
setTimeout(() => id.refresh(), ${delay()});\n}`;
  };
  const statements = {
    timeout: (depth) => `setTimeout(${callback(depth)}, ${delay()});`,
    immediate: (depth) => `setImmediate(${callback(depth)});`,
    stat: (depth) => `fs.stat('.', ${callback(depth)});`,
    tick: (depth) => `process.nextTick(${callback(depth)});`,
    then: (depth) => `${promise()}.then(${callback(depth)});`,
    await: (depth) =>
      `(async () => {\nawait ${promise()};\n${log()}\nawait ${promise()};\n${body(depth)}\n})();`,
    open: (depth) => (depth > 0 ? 'open();' : 'setImmediate(() => open());'),
    interval,
    refreshed,
  };
  const weights = { timeout: 8, immediate: 5, stat: 2, tick: 2, then: 8, await: 4, open: 4 };
  function statement(depth) {
    if (budget <= 0) return '';
    return statements[random.weighted({ ...weights, interval: 1, refreshed: 1 })](depth);
  }

  const lines = [PRELUDE];
  for (const name of ['first', 'second']) {
    lines.push(`const ${name} = ${promise()};`);
    shared.push(name);
  }
  while (budget > 0) lines.push(statement(0));
  return lines.join('\n') + '\n';
}

module.exports = { tangle };

if (require.main === module) process.stdout.write(tangle(Number(process.argv[2] ?? 1)));
