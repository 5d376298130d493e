// The library and the browser model, against output recorded from Node 24 and Chromium.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { loopscope, outputOf, traceEvents } = require('../support/loopscope');
const { listCases } = require('./list');

for (const group of ['node', 'browser', 'pages']) {
  for (const { name, file, outputFile, clicks, inputs } of listCases(group)) {
    const args = [
      file,
      ...(group === 'node' || file.endsWith('.html') ? [] : ['--browser']),
      ...[...clicks, ...inputs].flatMap((input) => [
        input.includes('=') ? '--type' : '--click',
        input,
      ]),
    ];
    test(name, () => {
      const expected = fs.readFileSync(outputFile, 'utf8');
      const { status, stdout, stderr } = loopscope(['run', ...args]);
      assert.equal(stdout, expected);
      assert.equal(status, 0, stderr);
      assert.equal(outputOf(traceEvents(args)), expected, 'watching changed the output');
    });
  }
}

const inBrowser = (code, ...args) => loopscope(['run', '--browser', '-e', code, ...args]);

test('the microtasks of a real click run inside its task', () => {
  const code =
    "document.getElementById('go').onclick = function go() { queueMicrotask(() => {}); }";
  const events = traceEvents(['--browser', '--click', 'go', '-e', code]);
  const runs = events.filter(({ event }) => event === 'start' || event === 'end');
  assert.equal(
    runs.map(({ event, task }) => `${event} ${task}`).join(),
    'start 0,end 0,start 1,start 2,end 2,end 1',
  );
  const click = events.find(({ kind }) => kind === 'event');
  assert.deepEqual([click.event, click.name, click.api], ['wait', 'go', 'click']);
});

test('a page that listens for no loading event has no task for one', () => {
  const events = traceEvents(['--browser', '-e', 'document.body.onclick = () => {}']);
  assert.equal(events.filter(({ event }) => event === 'start').length, 1);
});

test('a click on nothing names the elements that there are', () => {
  const { status, stderr } = inBrowser("document.querySelector('#save .icon')", '--click', 'sav');
  assert.match(stderr, /--click sav: the document has no such element; it has save, icon\n$/);
  assert.notEqual(status, 0);
});

test('a delegated listener hears a click on an element that the script never names', () => {
  const code = 'document.onclick = ({ target }) => console.log(target)';
  const { stdout, stderr } = inBrowser(code, '--click', 'a', '--click', 'li.b');
  assert.match(stderr, /^--click li\.b: .* made up; it has a\n$/);
  assert.equal(stdout, '<div id="a">\n<li class="b">\n');
});

test('made-up elements nest by their names, in whatever order they are looked up', () => {
  const code = `for (const id of ['child', 'myBtn', 'grandparent', 'parent']) document.getElementById(id);
    console.log(document.body.innerHTML)`;
  const family = '<div id="grandparent"><div id="parent"><div id="child"></div></div></div>';
  assert.equal(inBrowser(code).stdout, `<button id="myBtn"></button>${family}\n`);
});

test('making an element up is no mutation, and one that was removed stays away', () => {
  const code = `const observer = new MutationObserver(() => {});
    observer.observe(document, { subtree: true, childList: true, attributes: true });
    const note = document.querySelector('p.note');
    console.log(observer.takeRecords().length, document.querySelector('.note') === note);
    note.remove();
    console.log(document.querySelector('.note'))`;
  assert.equal(inBrowser(code).stdout, '0 true\nnull\n');
});

test('what the browser model lacks is named', () => {
  assert.match(inBrowser("new Worker('a')").stderr, /browser model does not have window\.Worker/);
  assert.match(inBrowser('indexedDB.a').stderr, /^\[eval]:1: indexedDB is a part of .*\n$/);
  assert.match(inBrowser("document.querySelector('a ~ b')").stderr, /selectors like 'a ~ b'/);
});

test('printing a large value makes no timer late, however slow tracing makes it', () => {
  const code =
    'const rows = new Array(100).fill({ a: [1, 2] }); console.log(rows); console.table(rows)';
  const moves = traceEvents(['-e', code]).filter(({ event }) => event === 'clock');
  assert.deepEqual(
    moves.map(({ reason }) => reason),
    ['output', 'startup'],
  );
});

test('console sends its diagnostics to the right stream', () => {
  const code = `console.assert(false, '%s!', 'no'); console.warn('warned');
    console.time('t'); setTimeout(function late() { console.timeEnd('t'); console.trace('here'); }, 1500)`;
  const { stdout, stderr } = loopscope(['run', '-e', code]);
  assert.match(stdout, /^t: 1\.[45]\d\ds\n$/);
  assert.match(
    stderr,
    /^Assertion failed: no!\nwarned\nTrace: here\n {4}at late \(\[eval\]:2:\d+\)\n$/,
  );
});
