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
        ['lib/mine.js:1', undefined],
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

  const dataUrl = (map) => `data:application/json;base64,${btoa(JSON.stringify(map))}`;
  const withMap = (map) => ({
    'dist/app.js': `${BUILT}//# sourceMappingURL=${dataUrl({ ...MAP, ...map })}`,
  });
  const section = (line, map) => ({ offset: { line, column: 0 }, map: { ...MAP, ...map } });
  const indexed = (...sections) => withMap({ sources: undefined, mappings: undefined, sections });
  const built = (text) => ({ ...beside, 'dist/app.js': text });
  const COMMENT = '//# sourceMappingURL=app.js.map';

  // The places are those of `node --enable-source-maps`, or of ECMA-426 where Node has none.
  const PLACES = [
    ['a comment after code', built(`${BUILT.trim()} ${COMMENT}`), 'src/app.ts:4'],
    ['a comment inside a template', built(`${BUILT}\`\n${COMMENT}\n\`;`), 'dist/app.js:2'],
    [
      'a comment, and then a template with another',
      built(`${BUILT}${COMMENT}\n\`\n//# sourceMappingURL=none\n\`;`),
      'src/app.ts:4',
    ],
    [
      'a map that is percent-encoded',
      built(
        `${BUILT}//# sourceMappingURL=data:application/json,${encodeURIComponent(JSON.stringify(MAP))}`,
      ),
      'src/app.ts:4',
    ],
    [
      'a guard line',
      { ...beside, 'dist/app.js.map': `)]}'\n${JSON.stringify(MAP)}` },
      'src/app.ts:4',
    ],
    ['a sourceRoot', withMap({ sourceRoot: '../lib', sources: ['x.ts'] }), 'lib/x.ts:4'],
    ['a source that is no URL', withMap({ sources: ['//a b/x.ts'] }), '/a b/x.ts:4'],
    ['a source with an escape', withMap({ sources: ['a%20b.ts'] }), 'dist/a b.ts:4'],
    ['a source with a bare percent sign', withMap({ sources: ['100%.ts'] }), 'dist/100%.ts:4'],
    ["a bundler's address", withMap({ sources: ['webpack://app/./src/x.ts'] }), 'src/x.ts:4'],
    ['a source that is null', withMap({ sources: [null] }), 'dist/app.js:2'],
    ['a last segment with no source', withMap({ mappings: 'AAEA;A' }), 'dist/app.js:2'],
    [
      "an index map's sourceRoot",
      indexed(
        section(0, { sourceRoot: '../one/', sources: ['x.ts'], mappings: 'AAAA' }),
        section(1, { sourceRoot: '../two/', sources: ['x.ts'], mappings: 'AAIA' }),
      ),
      'two/x.ts:5',
    ],
  ];
  for (const [what, files, place] of PLACES) {
    it(`${what} gives ${place}`, () => {
      assert.equal(placeOf(traceNode(files).named('typed')), place);
    });
  }

  it("an index map's sections carry their own sources", () => {
    assert.ok(
      recorded(indexed(section(0, { sourcesContent: [ORIGINAL] })), 'dist/app.js').includes(
        ORIGINAL,
      ),
    );
  });

  it('a broken one leaves the script as it ran', () => {
    const { named } = traceNode({ ...beside, 'dist/app.js.map': '{"version' });
    assert.equal(placeOf(named('typed')), 'dist/app.js:2');
  });
});

describe('an uncaught error', needsProbe, () => {
  const errorOf = (...args) => traceNode(...args).events.find(({ event }) => event === 'error');

  // As tsx and ts-node do, this compiles a file under its own name: here, less its first two lines.
  const LOADER = `require.extensions['.typed'] = (module, path) => {
      const lines = require('fs').readFileSync(path, 'utf8').split('\\n').slice(2);
      const map = { version: 3, sources: [path], names: [], mappings: 'AAEA' + ';AACA'.repeat(9) };
      const url = 'data:application/json;base64,' + btoa(JSON.stringify(map));
      module._compile(lines.join('\\n') + '\\n//# sourceMappingURL=' + url, path);
    };
    process.setSourceMapsEnabled(process.argv[2] === 'on');
    require('./app.typed');`;
  const FAILURES = {
    thrown: `\nthrow new Error();`,
    awaited: `(async () => {\nawait require('fail')();\n})();`,
  };
  for (const [how, code] of Object.entries(FAILURES)) {
    for (const maps of ['on', 'off']) {
      it(`that is ${how} is mapped once, with Node's source maps ${maps}`, () => {
        const files = {
          'loader.js': LOADER,
          'app.typed': `type\ntype\n${code}`,
          'node_modules/fail.js': 'module.exports = async () => { await 0; throw new Error(); };',
        };
        assert.equal(placeOf(errorOf(files, ['loader.js', '--', maps])), 'app.typed:4');
      });
    }
  }

  it('has its place when its stack has no text', () => {
    const source = `Error.prepareStackTrace = () => 'nothing';\nthrow new Error();`;
    assert.equal(placeOf(errorOf({ 'app.js': source })), 'app.js:2');
  });

  const BAD = '\nlet x = ;';
  for (const [main, source, bad, code] of [
    ['app.mjs', `import './bad.mjs';`, 'bad.mjs', BAD],
    ['app.mjs', `import './bad.cjs';`, 'bad.cjs', BAD],
    ['app.cjs', `import('./bad.mjs');`, 'bad.mjs', BAD],
    ['app.cjs', `require('./bad.cjs');`, 'bad.cjs', BAD],
    ['app.mjs', `import './bad.mjs';`, 'bad.mjs', `\nimport { missing } from 'node:fs';`],
  ]) {
    it(`from ${source} is in that file, at ${code.trim()}`, () => {
      const error = errorOf({ [main]: source, [bad]: code });
      assert.equal(placeOf(error), `${bad}:2`);
      assert.ok(error.text.includes(`/${bad}:2${code}\n`), error.text);
    });
  }

  it('is one of syntax only if the main script does not parse', () => {
    const { stderr } = loopscope(['trace', '--node', 'app.mjs'], {
      cwd: scratch({ 'app.mjs': BAD }),
    });
    assert.match(stderr, /app\.mjs:2:9: SyntaxError: .*\nlet x = ;\n {8}\^\n$/);
    for (const source of ['throw new SyntaxError()', `eval('let x = ;')`, `JSON.parse('{')`]) {
      const error = errorOf({ 'app.js': `\n${source}` });
      assert.deepEqual([error.reason, placeOf(error)], ['throw', 'app.js:2']);
    }
  });

  it(
    'in TypeScript has its line',
    { skip: !process.features.typescript && 'not in this Node' },
    () => {
      for (const code of ['throw new Error()', 'let x: A = ;']) {
        assert.equal(placeOf(errorOf({ 'app.ts': `type A = 1;\n\n${code}` })), 'app.ts:3');
      }
    },
  );
});

describe('hot code', needsProbe, () => {
  // V8 compiles this several times over, inlines the helpers, and moves both code and promises.
  const source = `require('v8').setFlagsFromString('--expose-gc');
    const gc = require('vm').runInNewContext('gc');
    const often = (promise) => promise.then(function common() {});
    const seldom = (promise) => promise.then(function rare() {});
    const settled = [];
    const keep = () => settled.push(Promise.resolve());
    async function main() {
      for (let i = 0; i < 6000; i++) {
        (i % 3 ? often : seldom)(settled[i % 2]);
        if (i % 2000 === 0) gc();
        if (i % 300 === 0) gc({ type: 'minor' });
        await i;
      }
    }
    setTimeout(function zero() { keep(); });
    setTimeout(function one() { keep(); });
    setTimeout(main);`;

  it('keeps each line and each promise apart, through every collection', () => {
    const { tasks, named } = traceNode({ 'hot.js': source }, ['--detail', 'tasks', 'hot.js']);
    const settlers = [named('zero').task, named('one').task];
    assert.deepEqual(
      tasks.filter(({ api }) => api === 'then').map(({ line, settler }) => [line, settler]),
      Array.from({ length: 6000 }, (_, i) => [i % 3 ? 3 : 4, settlers[i % 2]]),
    );
  });

  it('tells of a promise that is collected before its callback ends', () => {
    const lost = `require('v8').setFlagsFromString('--expose-gc');
      new Promise(() => {});
      require('vm').runInNewContext('gc')();
      Promise.resolve().then(() => {});`;
    const { events } = traceNode({ 'lost.js': lost }, ['--detail', 'tasks', 'lost.js']);
    assert.equal(events.find(({ api }) => api === 'new Promise').line, 2);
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
