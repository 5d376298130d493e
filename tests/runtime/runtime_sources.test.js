// Files as people save them, and the messages for those that cannot run.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { loopscope, outputOf, scratch, traceEvents } = require('../support/loopscope');

/** What `run` prints on stderr for the first of `files`, which must fail. */
function complaint(files, ...args) {
  const { status, stderr } = loopscope(['run', Object.keys(files)[0], ...args], {
    cwd: scratch(files),
  });
  assert.equal(status, 1, stderr);
  return stderr;
}

const firstLine = (text) => text.split('\n')[0];

for (const extension of ['js', 'mjs']) {
  test(`a .${extension} file traces alike with a byte-order mark, CRLF and no last newline`, () => {
    const name = `my 日本語 file.${extension}`;
    const clean = "#!/usr/bin/env node\nconsole.log(`é\n`.length);\n\tconsole.log('日');\n";
    const saved = `\ufeff${clean.trimEnd().replaceAll('\n', '\r\n')}`;
    const [expected, actual] = [clean, saved].map((text) =>
      traceEvents([name], { cwd: scratch({ [name]: text }) }),
    );
    assert.deepEqual(actual, expected);
    assert.equal(outputOf(actual), '2\n日\n');
    const lines = actual.filter(({ event }) => event === 'line');
    assert.deepEqual(
      lines.map(({ file, line, column }) => [file, line, column]),
      [
        [name, 2, 1],
        [name, 4, 2],
      ],
    );
  });
}

test('a syntax error quotes its line, with the caret under wide characters', () => {
  const text = complaint({ 'a.js': "1;\n\tlet a = '日本' + ;\n" });
  assert.match(text, /^a\.js:2:17: SyntaxError: .*\n\tlet a = '日本' \+ ;\n\t {17}\^\n$/);
});

test('a script that does not parse never starts', () => {
  const { status, stdout, stderr } = loopscope(['trace', '-e', 'console.log(1); (']);
  assert.deepEqual([status, stdout], [2, '']);
  assert.match(stderr, /\[eval\]:1:18: SyntaxError/);
});

test('an uncaught error names a file in any script', () => {
  assert.match(complaint({ 'é 日本.js': 'null.x;' }), /^é 日本\.js:1\n[^]*\(é 日本\.js:1:/);
});

const PROBLEMS = {
  'a brace too many': ['if (1) {\n}}\nf();\n', /^a\.js:2:2: SyntaxError/],
  'a brace on its own': ['f();\n\n}\n', /^a\.js:3:1: SyntaxError/],
  'a brace too soon': ['{ f(1 + }\n}', /^a\.js:1:9: SyntaxError/],
  'a brace too few': ['function f() {\n  g();\n\n', /^a\.js:2:7: SyntaxError/],
  'a mistake after an import': ["import fs from 'fs';\nfs +* 2;\n", /^a\.js:2:5: SyntaxError/],
  'a mistake after a return': ['return;\n1 +* 2;\n', /^a\.js:2:4: SyntaxError/],
  'curly quotes': ['console.log(“hi”);', /^a\.js:1:13: .*“ \(U\+201C\) is a curly quote/],
  'a string closed by one': [
    "console.log('hi’);\n",
    /^a\.js:1:16: .*’ \(U\+2019\) is a curly quote/,
  ],
  'a zero-width space': ['let\u200b a;', /^a\.js:1:4: .*U\+200B\) is an invisible character/],
  'Latin-1': [Buffer.from('1;\n// café\n', 'latin1'), /^a\.js:2:7: .*not UTF-8 \(the byte 0xE9/],
  'UTF-16': [Buffer.from('\ufefflet a;', 'utf16le'), /^a\.js:1:1: .*is UTF-16; save it as UTF-8/],
  'an import of no file': ["\nimport './nope.js';", /^a\.js:2:8: Error: Cannot find module/],
};

for (const [name, [text, pattern]] of Object.entries(PROBLEMS)) {
  test(`${name}: the cause and the place`, () =>
    assert.match(firstLine(complaint({ 'a.js': text })), pattern));
}

test('curly quotes inside a string are only text', () => {
  assert.equal(loopscope(['run', '-e', "console.log('“it’s”')"]).stdout, '“it’s”\n');
});

test('a syntax error in another file names that file', () => {
  for (const main of ["require('./b.js');", "import './b.js';"]) {
    assert.match(complaint({ 'a.js': main, 'b.js': '\n1 +* 2;' }), /^b\.js:2:4: SyntaxError/);
  }
});

test('package.json decides the kind of a .js file', () => {
  const files = { 'a.js': 'export {};', 'package.json': '{"type": "commonjs"}' };
  assert.match(complaint(files), /^a\.js:1:1: SyntaxError/);
});

const MISSING = {
  "require('node:http');": "the module 'node:http'",
  "import http from 'http';": "the module 'node:http'",
  "require('express');": "the package 'express'",
  "fetch('data:,');": 'fetch',
  'new ReadableStream();': 'ReadableStream',
  'WebAssembly.instantiate(new Uint8Array(8));': 'WebAssembly.instantiate',
  'process.stdin;': 'process.stdin',
};

for (const [text, what] of Object.entries(MISSING)) {
  test(`${text} gets one line with the command to run`, () => {
    assert.equal(
      complaint({ 'my app.js': text }, '--', 'a b'),
      `my app.js:1: the built-in loop does not have ${what}; try: loopscope --node 'my app.js' -- 'a b'\n`,
    );
  });
}

test('TypeScript and the DOM are pointed to their flags', () => {
  assert.match(complaint({ 'a.ts': 'let a: 1;' }), /^.*TypeScript; try: loopscope --node a\.ts\n$/);
  assert.match(complaint({ 'a.js': 'document.body;' }), /^.*; try: loopscope --browser a\.js\n$/);
  assert.match(complaint({ 'a.js': 'documnet.body;' }), /ReferenceError: documnet is not defined/);
});

test('TypeScript in a .js file is told from other slips', () => {
  for (const code of [
    'const a: number = 1;',
    'function f(a: T) {}',
    'function f(): void {}',
    'const f = (a: T) => a;',
    'interface A {}',
  ])
    assert.match(complaint({ 'a.js': code }), /If this is TypeScript/, code);
  for (const code of ['const a = { b: c d: e };', 'const = 1;', 'a ? f() : b c;'])
    assert.doesNotMatch(complaint({ 'a.js': code }), /TypeScript/, code);
});

test('require in a file that its syntax made a module is explained', () => {
  assert.match(complaint({ 'a.js': "require('fs');\nawait 1;" }), /require is only in CommonJS/);
});

test('what is missing is named even if the script catches the error', () => {
  const { stdout, stderr, status } = loopscope([
    'run',
    '-e',
    "try { fetch('/'); } catch { console.log('offline'); }",
  ]);
  assert.deepEqual([stdout, status], ['offline\n', 0]);
  assert.match(stderr, /^\[eval]:1: the script caught this: .* does not have fetch; try: .*\n$/);
  assert.match(loopscope(['run', '--browser', '-e', "new Worker('')"]).stderr, /^[^\n]*\n$/);
});

test('a required file over the limit is refused', () => {
  const files = { 'a.js': "require('./b.js');", 'b.js': ' '.repeat(3 << 20) };
  assert.match(complaint(files, '--max-script', '1'), /b\.js is over the limit .*--max-script/);
});
