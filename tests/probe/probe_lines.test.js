// The user's files are rewritten at full detail, and the program must not be able to tell.
// probe_order.test.js compares the steps that come of it with the built-in loop's.
'use strict';

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const Module = require('node:module');
const path = require('node:path');
const { describe, it } = require('node:test');
const { loopscope, needsLinux, outputOf, parseLines, scratch } = require('../support/loopscope.js');
const { cleanEnv, needsProbe, traceNode } = require('./support.js');

/** Such as "f a.js:1" for a call, and "a.js:2" for a statement. */
const stepsOf = (events) =>
  events
    .filter(({ event, exact, file }) => exact && file && /^(call|line)$/.test(event))
    .map(({ event, name, file, line }) => `${event === 'call' ? `${name} ` : ''}${file}:${line}`);

const sampledOf = (events) => events.filter(({ reason }) => reason === 'sampled');

/** The probe's stand-ins push some of Node's frames out of a stack trace. */
const withoutNodesFrames = (text) =>
  text.replace(/^ +at (.*\bnode:|.*\/lib\/loopscope\/).*\n/gm, '');

function assertAsPlain(files, nodeOptions = []) {
  const options = { cwd: scratch(files), env: cleanEnv(), encoding: 'utf8' };
  const command = [...nodeOptions, Object.keys(files)[0]];
  const [plain, traced] = [
    spawnSync('node', command, options),
    loopscope(['run', '--detail', 'full', '--node', '--', 'node', ...command], options),
  ].map(({ stdout, stderr, status }) => [withoutNodesFrames(stdout + stderr), status]);
  assert.deepEqual(traced, plain);
  return plain[0];
}

describe('a rewritten program', needsProbe, () => {
  it('may be given with -e, and is still a global script', () => {
    const code = `var a = 1;
      function f() { return this.a; }
      console.log(f(), \`\${f}\`, __filename, Object.keys(globalThis).join());`;
    for (const source of [code, `${code} console.log(typeof crypto.createHash);`]) {
      const plain = spawnSync('node', ['-e', source], { env: cleanEnv(), encoding: 'utf8' });
      const { stdout } = loopscope(['trace', '--json', '--node', '-e', source], {
        env: cleanEnv(),
      });
      const events = parseLines(stdout);
      assert.equal(outputOf(events), plain.stdout);
      assert.match(stepsOf(events).join(), /\[eval]:1,\[eval]:3,f \[eval]:2,\[eval]:2/);
    }
  });

  it('may wrap the built-ins that the probe uses', () => {
    const source = `for (const [{ prototype }, name] of [[Map, 'get'], [String, 'slice'], [Array, 'push']]) {
        const original = prototype[name];
        prototype[name] = function (...args) { return original.apply(this, args); };
      }
      function f(text) { const list = [text]; return list.length; }
      console.log(f('a text that is long enough to be cut short'));`;
    assertAsPlain({ 'a.js': source });
    const cwd = scratch({ 'a.js': source });
    const { stderr } = loopscope(['record', '--node', 'a.js', '-o', 'a.loop'], { cwd });
    assert.match(stderr, /exited with code 0/);
  });

  it('may declare in eval() what it has declared as a function', () => {
    assertAsPlain({
      'a.js': `function f() { function a() {} eval('var a = 2'); return a; } console.log(f());`,
    });
  });

  it('has the same errors, stack traces and function text', needsLinux, () => {
    const said = assertAsPlain({
      'a.js': `const assert = require('assert');
        function show(f) { try { f(); } catch (error) { console.log(error.stack); } }
        show(() => { const list = [1]; assert.ok(list.every((x) => { return x > 1; })); });
        show(() => { const list = [1]; assert.ok(list.every((x) => x > 1)); });
        show(function named() {
          const n = 0
          assert(n === 1)
        });
        show(() => { const o = {}; o.a.b(); });
        show(() => { const one = 1, { a } = undefined; });
        show(() => { const it = (function* () { (yield).f(); })(); it.next(); it.next({}); });
        show(() => structuredClone(() => 1));
        console.log(\`\${show} \${(x) => x + 1} \${class A { a; b = () => 1; *g(a) { yield } }}\`);
        console.log(Function.prototype.toString.toString(), Object.keys(globalThis).length);
        const depth = (n) => (n ? depth(n - 1) + 1 : 0);
        console.log(depth(9000));
        (async () => { try { const { q } = await null; } catch (e) { console.log(e.message); } })();
        setTimeout(function last() { let z = 1; z++; throw new Error('boom'); });`,
    });
    assert.match(said, /list\.every\(\(x\) => x > 1\)[^]*\^\n\nError: boom/);
  });

  it('means the same where inserts are hard to place', () => {
    const source = `function twice() { var g; function g() {} function h() {} function h() {} return typeof g }
      function* lone() { const got = yield
        ;[1].length; yield
        (0); return got }
      function* own(a, b = 2,) { 'x'; yield [a, b, arguments.length] }
      function* mapped(a) { arguments[0] = 5; yield a }
      class A { a
        ['b'] = () => 1
        static #c = function () {}
        static d = class {}
        static names = [A.#c.name, A.d.name, new A().b.name] }
      const named = () => {}, other = function () {};
      outer: for (const i of [1, 2]) for (const j in [1]) if (i) continue outer; else break outer
      do console.log(twice(), [...lone()], own.length, [...own(1)], [...mapped(1)]); while (0)
      switch (1) { case 0: let unset = 1; case 1: console.log(A.names, named.name, other.name) }
      console.log((() => { return(1, 2) })(), ((a = Math.abs(-3)) => (a, a))())
      if (named) return
      console.log('too far')`;
    assert.doesNotMatch(assertAsPlain({ 'a.js': source }), /Error/);
    const cwd = scratch({ 'a.js': source });
    loopscope(['record', '--node', 'a.js', '-o', 'a.loop'], { cwd });
    assert.match(loopscope(['trace', 'a.loop'], { cwd }).stdout, /^(?![^]*no lines)[^]*\| 2 3\n/);
  });

  it('has the same callbacks as at --detail tasks, those of the module loader included', () => {
    const files = {
      'a.mjs': `import './b.mjs';\nconst { c } = await import('./c.mjs');\nawait c();`,
      'b.mjs': 'process.nextTick(() => {});',
      'c.mjs': 'export async function c() {\n  for await (const x of [1]) await x;\n}',
    };
    const [full, tasks] = ['full', 'tasks'].map((detail) =>
      traceNode(files, ['--detail', detail, 'a.mjs']),
    );
    const kindsOf = ({ runs }) => runs.map(({ kind }) => kind);
    assert.deepEqual(kindsOf(full), kindsOf(tasks));
    assert.ok(stepsOf(full.events).includes('c c.mjs:1'));
    assert.deepEqual(stepsOf(tasks.events), []);
  });

  it('is let go in a hot loop, and its steps do not count against --max-events', () => {
    const source = `let sum = 0;
      for (let i = 0; i < 1e6; i++) sum += i;
      setImmediate(function after() { console.log(sum); });`;
    const { events } = traceNode({ 'a.js': source }, ['--max-events', '500', 'a.js']);
    assert.equal(outputOf(events), '499999500000\n');
    assert.equal(events.filter(({ event }) => event === 'skip').length, 1);
    assert.deepEqual(stepsOf(events).slice(10000), ['after a.js:3', 'a.js:3']);
  });
});

describe('files', needsProbe, () => {
  it('with a BOM, CRLF or a shebang have the steps of a clean one', () => {
    const forms = {
      bom: '\ufeffconst a = 1;\nMath.abs(a)\n',
      crlf: '#!/bin/sh\r\nMath.abs(1)\r\n',
    };
    const files = {};
    for (const [stem, text] of Object.entries(forms)) {
      files[`${stem}.cjs`] = files[`${stem}.mjs`] = text;
    }
    const main = Object.keys(files).map((file) => `import './${file}';`);
    const { events } = traceNode({ 'a.mjs': main.join(''), ...files });
    const places = events.filter(({ event, exact }) => event === 'line' && exact);
    assert.deepEqual(places.map(({ file, line, column }) => `${file}:${line}:${column}`).sort(), [
      'bom.cjs:1:11',
      'bom.cjs:2:1',
      'bom.mjs:1:11',
      'bom.mjs:2:1',
      'crlf.cjs:2:1',
      'crlf.mjs:2:1',
    ]);
  });

  it('of packages are left alone, and one that cannot be treated is sampled and named', () => {
    const { events } = traceNode({
      'a.js': `require('pack');\nrequire('./odd.js');`,
      'node_modules/pack/index.js': 'Math.abs(1);',
      'odd.js': `with (console) log('odd');`,
    });
    assert.deepEqual(stepsOf(events), ['(script) a.js:1', 'a.js:1', 'a.js:2']);
    assert.deepEqual(
      sampledOf(events).map(({ file, text }) => [file, text]),
      [['odd.js', 'it has a `with` statement']],
    );
    assert.ok(events.some(({ event, file }) => event === 'call' && file === 'odd.js'));
  });

  it('are left alone while V8 measures coverage', () => {
    const { events } = traceNode({ 'a.js': '1;' }, ['a.js'], { NODE_V8_COVERAGE: scratch() });
    assert.deepEqual(stepsOf(events), []);
    assert.match(sampledOf(events)[0].text, /coverage/);
  });

  it('are shared between processes', () => {
    const { events } = traceNode({ 'a.js': 'Math.abs(1);' }, [
      ...['--only', 'p3', '--', 'sh', '-c', 'node a.js; node a.js; node a.js'],
    ]);
    assert.deepEqual(stepsOf(events), ['(script) a.js:1', 'a.js:1']);
  });

  const TYPED = 'type N = number;\nconst f = (n: N): N =>\n  n * 2;\nf(1);';
  const typedSteps = (file) => [`${file}:2`, `${file}:4`, `f ${file}:2`, `${file}:3`];

  it('in TypeScript show as they are', { skip: !process.features.typescript && 'too old' }, () => {
    const { events } = traceNode({
      'a.cjs': `require('./b.cts'), import('./c.mts');`,
      'b.cts': TYPED,
      'c.mts': TYPED,
    });
    assert.deepEqual(
      stepsOf(events).filter((step) => !/^(\(|a\.cjs)/.test(step)),
      [...typedSteps('b.cts'), ...typedSteps('c.mts')],
    );
    assert.equal(outputOf(events, 'stderr'), '');
  });

  it('from a loader show as their originals', { skip: !Module.register && 'too old' }, () => {
    const map = { version: 3, sources: ['b.x'], mappings: ';AACA,UAAU;AACR;AACF' };
    const url = `data:application/json;base64,${btoa(JSON.stringify(map))}`;
    const source = `const helper = 1;\nconst f = (n) =>\nn * 2;\nf(1);\n//# source${'MappingURL'}=${url}`;
    const { events } = traceNode({
      'a.cjs': `require('module').register('./hooks.mjs', \`file://\${__filename}\`), import('./b.x');`,
      'b.x': TYPED,
      'hooks.mjs': `export const load = (url, context, next) => url.endsWith('.x')
        ? { format: 'module', source: ${JSON.stringify(source)}, shortCircuit: true }
        : next(url, context);`,
    });
    assert.deepEqual(stepsOf(events).slice(-5), ['(module) b.x:1', ...typedSteps('b.x')]);
  });
});

describe('variables', needsProbe, () => {
  it('are those of the built-in loop, and reading them runs none of the program', () => {
    const cwd = scratch({
      'a.js': `const trap = { get x() { process.exitCode = 9; }, list: [1n, , 'a\\n'] };
        let count = 0;
        class Box { constructor(size) { this.size = size; count++; } }
        async function fill(n) {
          const made = new Map([['k', new Box(n)]]), when = new Date(0);
          for (let i = 0; i < 2; i++) await (() => i + n)();
          const done = Promise.resolve(/x/);
          return done;
        }
        fill(3);`,
    });
    /** Every value that any variable or field is seen to have. */
    function seen(...host) {
      loopscope(['record', ...host, 'a.js', '-o', 'a.loop'], { cwd });
      assert.match(loopscope(['trace', 'a.loop'], { cwd }).stdout, /exited with code 0/);
      const text = fs.readFileSync(path.join(cwd, 'a.loop'), 'utf8');
      // The built-in loop's engine may give `undefined` for a variable that has no value yet.
      return [...new Set(text.match(/"name":"[^"]*","value":"(?!undefined)[^"]*"/g))].sort();
    }
    const builtIn = seen();
    assert.ok(builtIn.includes('"name":"count","value":"1"'));
    assert.deepEqual(seen('--node'), builtIn);
  });
});
