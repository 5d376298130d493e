// Whose code a callback is, and where in the user's source it lies.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { describe, it } = require('node:test');
const { loopscope, scratch } = require('../support/loopscope.js');
const { needsProbe, traceNode } = require('./support.js');

const placeOf = ({ file, line }) => `${file}:${line}`;

/** The bytes of a recording of `main`, which hold the sources that the trace carried. */
function recorded(files, main) {
  const cwd = scratch(files);
  assert.equal(loopscope(['record', '--node', main, '-o', 'run.loop'], { cwd }).status, 0);
  return fs.readFileSync(path.join(cwd, 'run.loop'));
}

const WITH_PACKAGE = {
  'app.js': `const later = require('later');\nlater(require('./lib/mine.js'));`,
  'lib/mine.js': `module.exports = function mine() {\n  console.log('mine');\n};`,
  'node_modules/later/index.js': `module.exports = function later(callback) {
    setImmediate(function chore() {});
    setImmediate(function relay() { callback(); });
  };`,
};

// Line 1 of the built file is line 3 of the original, and line 2 is line 4.
const ORIGINAL = '// the original\n\nconst ms: number = 1;\nsetTimeout(function typed() {}, ms);\n';
const BUILT = 'const ms = 1;\nsetTimeout(function typed() {}, ms);\n';
const MAP = { version: 3, sources: ['../src/app.ts'], names: [], mappings: 'AAEA;AACA' };

describe('packages', needsProbe, () => {
  it("are folded, until they call the user's code", () => {
    const { named, tasks, events } = traceNode(WITH_PACKAGE);
    assert.equal(named('chore').internal, true);
    assert.equal(placeOf(named('chore')), 'app.js:2');
    assert.deepEqual(
      tasks.filter(({ internal }) => !internal).map(({ name }) => name),
      [undefined, 'mine'],
    );
    const calls = events.filter(({ event, name }) => event === 'call' && /relay|mine/.test(name));
    assert.deepEqual(
      calls.map((call) => [placeOf(call), call.internal]),
      [
        ['node_modules/later/index.js:3', true],
        ['lib/mine.js:2', undefined],
      ],
    );
  });

  it('are listed with --all', () => {
    const cwd = scratch(WITH_PACKAGE);
    assert.doesNotMatch(loopscope(['trace', '--node', 'app.js'], { cwd }).stdout, /chore/);
    assert.match(loopscope(['trace', '--node', '--all', 'app.js'], { cwd }).stdout, /chore/);
  });

  it('the trace carries the source of each file that a frame was in', () => {
    const text = recorded(WITH_PACKAGE, 'app.js');
    for (const source of Object.values(WITH_PACKAGE)) assert.ok(text.includes(source), source);
  });
});

describe('source maps', needsProbe, () => {
  const beside = {
    'dist/app.js': `${BUILT}//# sourceMappingURL=app.js.map`,
    'dist/app.js.map': JSON.stringify(MAP),
    'src/app.ts': ORIGINAL,
  };
  const inline = Buffer.from(JSON.stringify({ ...MAP, sourcesContent: [ORIGINAL] }));
  const within = {
    'dist/app.js': `${BUILT}//# sourceMappingURL=data:application/json;base64,${inline.toString('base64')}`,
  };
  for (const [where, files] of Object.entries({ beside, within })) {
    it(`one ${where} the script leads to the original`, () => {
      assert.equal(placeOf(traceNode(files).named('typed')), 'src/app.ts:4');
      assert.ok(recorded(files, 'dist/app.js').includes(ORIGINAL));
    });
  }

  it('a broken one leaves the script as it ran', () => {
    const { named } = traceNode({ ...beside, 'dist/app.js.map': '{"version' });
    assert.equal(placeOf(named('typed')), 'dist/app.js:2');
  });
});

describe('modules', needsProbe, () => {
  it('an ES module runs under its own name, wherever it is saved', () => {
    const file = 'my app é.mjs';
    const { runs, named } = traceNode({
      [file]: `import { setTimeout } from 'node:timers';\nsetTimeout(function later() {});\nconsole.log('body');`,
    });
    assert.equal(runs.find(({ printed }) => printed === 'body\n').name ?? file, file);
    assert.equal(placeOf(named('later')), `${file}:2`);
  });

  it(
    'TypeScript keeps its types',
    { skip: !process.features.typescript && 'not in this Node' },
    () => {
      const files = { 'app.ts': ORIGINAL };
      assert.equal(placeOf(traceNode(files).named('typed')), 'app.ts:4');
      assert.ok(recorded(files, 'app.ts').includes(ORIGINAL));
    },
  );
});
