// Seeded programs whose code takes another path when a race goes the other way: they test flags,
// share queues and caches, and pass resolve functions and timers around. Some have no race at all,
// and many have one only late. Every line of output is unique. `node forks.js SEED` prints one.
'use strict';

const { Random } = require('../conformance/random');

const PRELUDE = `const fs = require('fs');
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const flags = {};
const jobs = [];
let wake = () => {};
let timer;
let open;
const gate = new Promise((resolve) => (open = resolve));`;

function forks(seed) {
  const random = new Random(`forks ${seed}`);
  let serial = 0;
  let budget = random.between(5, 11);
  // With one sort of macrotask there are few races, and so many plain guarantees.
  const sorts = random.pick([
    ['immediate'],
    ['timer'],
    ['timer'],
    ['timer', 'immediate'],
    ['immediate', 'immediate', 'stat'],
    ['timer', 'timer', 'immediate', 'stat'],
  ]);
  const delays = random.pick([[1], [1], [1, 2], [1, 1, 2, 3]]);

  const log = () => `console.log('n${++serial}');`;
  const flag = () => `flags.${random.pick(['x', 'x', 'y'])}`;
  const macrotask = (run) =>
    ({
      timer: `setTimeout(${run}, ${random.pick(delays)})`,
      immediate: `setImmediate(${run})`,
      stat: `fs.stat('.', ${run})`,
    })[random.pick(sorts)];
  const later = (run) =>
    random.pick([macrotask(run), `process.nextTick(${run})`, `Promise.resolve().then(${run})`]);
  const callback = (depth) => {
    const count = depth < 3 ? random.pick([0, 1, 1, 2]) : 0;
    const lines = Array.from({ length: count }, () => statement(depth + 1));
    lines.splice(random.between(0, count), 0, random.chance(0.3) ? statements.either() : log());
    if (random.chance(0.5)) lines.push(statements.set());
    return `() => {\n${lines.join('\n')}\n}`;
  };
  const waited = () => `new Promise((done) => ${macrotask('done')})`;
  const statements = {
    task: (depth) => `${macrotask(callback(depth))};`,
    job: (depth) => `${later(callback(depth))};`,
    set: () => random.pick([`${flag()} = true;`, 'flags.x = !flags.x;']),
    cache: (depth) =>
      `{\nconst go = ${callback(depth)};\nif (${flag()}) go();\nelse ${later('go')};\n}`,
    either: () =>
      `{\nconst two = [() => { ${log()} }, () => { ${log()} }];
if (${flag()}) two.reverse();\ntwo.forEach((say) => say());\n}`,
    delay: (depth) => `setTimeout(${callback(depth)}, ${flag()} ? 1 : ${random.pick([2, 4])});`,
    push: (depth) => `jobs.push(${callback(depth)});`,
    shift: () => random.pick(['jobs.shift()?.();', 'jobs.splice(0).forEach((job) => job());']),
    nap: (depth) => `new Promise((done) => ${macrotask('wake = done')}).then(${callback(depth)});`,
    wake: () => random.pick(['wake();', 'open();', `${macrotask('open')};`]),
    gate: (depth) => `(async () => {\nawait gate;\n(${callback(depth)})();\n})();`,
    combine: (depth) =>
      `Promise.${random.pick(['all', 'race'])}([${waited()}, ${random.pick(['gate', waited()])}])
.then(${callback(depth)});`,
    debounce: () =>
      `clearTimeout(timer);\ntimer = setTimeout(() => { ${flag()} = true; open(); }, ${random.pick(delays)});`,
    clear: () => 'clearTimeout(timer);',
  };
  const weights = { task: 6, job: 2, set: 4, cache: 3, either: 3, push: 2, shift: 2, wake: 3 };
  function statement(depth) {
    if (budget-- <= 0) return random.pick([statements.set, statements.either, statements.wake])();
    const rare = { delay: 1, nap: 2, gate: 1, combine: 1, debounce: 1, clear: 1 };
    const choices = depth ? { ...weights, ...rare } : { ...rare, task: 10 };
    return statements[random.weighted(choices)](depth);
  }

  const lines = [PRELUDE];
  while (budget > 0) lines.push(statement(0));
  return lines.join('\n') + '\n';
}

module.exports = { forks };

if (require.main === module) process.stdout.write(forks(Number(process.argv[2] ?? 1)));
