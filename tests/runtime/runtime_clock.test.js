// The virtual clock is charged for the script's computing, and for none of loopscope's own work.
// Each script here does next to nothing, in a way that gives loopscope a great deal to do.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { loopscope, outputOf, root, scratch, traceEvents } = require('../support/loopscope');

const repeat = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join('\n');
const giant = `function giant(skip) { if (skip) return;\n${repeat(30_000, (n) => `skip.a${n} = ${n};`)} }`;

const cwd = scratch({
  'giant.cjs': `exports.giant = giant;\n${giant}`,
  'windows.cjs': `/*${'\r\n'.repeat(2e6)}*/`,
  'exports.cjs': `return;\n${repeat(20_000, (n) => `// exports.a${n % 10} = ${'exports '.repeat(20)}`)}`,
});

/** A recording has the variables too, which a plain trace leaves out. */
function recorded(...args) {
  const file = path.join(scratch(), 'run.loop');
  const { status, stderr } = loopscope(['record', ...args, '-o', file], { cwd });
  assert.equal(status, 0, stderr);
  return traceEvents([file, '--all']);
}

const charges = (events) => events.filter(({ reason }) => reason === 'compute');

function isFree(what, code, ...args) {
  test(`${what} takes no time`, () => {
    fs.writeFileSync(path.join(cwd, 'main.js'), code);
    assert.deepEqual(charges(recorded('main.js', ...args)), []);
  });
}

for (const detail of ['full', 'tasks']) {
  const check = (what, code, ...args) =>
    isFree(`${what} at --detail ${detail}`, code, '--detail', detail, ...args);
  check('compiling a function', "require('./giant.cjs').giant(true);");
  check("compiling a page's script", giant, '--browser');
  check('reading a module', "require('./windows.cjs');");
  check('linking a module', "import('./exports.cjs');");
}
isFree('reading variables', `${repeat(3000, (n) => `var a${n};`)}\n${repeat(400, () => 'a0++;')}`);
isFree(
  "watching the runtime's calls",
  "const list = document.createElement('ul');\nlist.innerHTML = '<li class=a>b</li>'.repeat(300);",
  '--browser',
);

test("a long computation of the script's is charged, though it is often interrupted by ours", () => {
  const code = `const never = new Promise(() => {});
    for (let i = 0; i < 2e8; i++) if (i % 1e5 === 0) never.then();`;
  for (const detail of ['full', 'tasks'])
    assert.notDeepEqual(charges(recorded('-e', code, '--detail', detail)), []);
});

test("a busy-wait ends even where loopscope's own work calls it", () => {
  const code = `console.log({
    [Symbol.for('nodejs.util.inspect.custom')]() {
      for (const end = Date.now() + 2; Date.now() < end; );
      return 'waited';
    },
  });`;
  assert.equal(outputOf(recorded('-e', code)), 'waited\n');
});

const course = path.join(root, 'examples', 'course');
for (const name of fs.readdirSync(course)) {
  if (name === '31-race-in-a-test.js') continue; // it runs on Node
  test(`${name} is the same on every run`, () => {
    const file = path.join(course, name);
    const [first, second] = [1, 2].map(() => recorded(file));
    assert.deepEqual(first, second);
    if (!fs.readFileSync(file, 'utf8').includes('Date.now()')) assert.deepEqual(charges(first), []);
  });
}
