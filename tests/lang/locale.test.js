// What the locale and --lang change, and what they must leave alone.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { loopscope, scratch } = require('../support/loopscope');

const SCRIPT = 'setTimeout(Math.abs.bind(), 5);\nPromise.resolve().then(() => console.log("a"));';
const folder = scratch({ 'a.js': SCRIPT });
const JAPANESE = /[\u3040-\u30ff]/;

function run(locale, ...args) {
  const env = { ...process.env, LANGUAGE: '', LC_ALL: '', LC_MESSAGES: '', LANG: locale };
  const result = loopscope(args, { cwd: folder, env });
  assert.equal(result.status, 0, result.stderr);
  return result;
}

function written(locale, name, ...args) {
  run(locale, ...args, 'a.js', '-o', name);
  const text = fs.readFileSync(path.join(folder, name), 'utf8');
  fs.rmSync(path.join(folder, name));
  return text;
}

test('the locale chooses for an export, and --lang overrides it', () => {
  assert.match(written('ja_JP.UTF-8', 'a.svg', 'export'), /コ/);
  assert.match(written('ja_JP.UTF-8', 'a.cast', 'export', '--lang', 'es'), /Pila de llamadas/);
  assert.equal(
    written('fr_FR', 'a.svg', 'export', '--lang', 'en'),
    written('C', 'a.svg', 'export'),
  );
});

test('the locale changes no report', () => {
  for (const args of [['a.js'], ['trace', 'a.js'], ['why', 'a.js', 'a'], ['findings', 'a.js']])
    assert.equal(run('ja_JP.UTF-8', ...args).stdout, run('C', ...args).stdout);
  assert.match(run('C', 'trace', 'a.js', '--lang', 'ja').stdout, JAPANESE);
});

test('no language changes JSON', () => {
  for (const args of [
    ['trace', 'a.js'],
    ['why', 'a.js', 'a'],
    ['outline', 'a.js'],
  ])
    assert.equal(
      run('C', ...args, '--json', '--lang', 'ja').stdout,
      run('C', ...args, '--json').stdout,
    );
  assert.equal(
    written('ja_JP', 'a.json', 'export', '--lang', 'fr'),
    written('C', 'a.json', 'export'),
  );
});

test('in ASCII, French loses its accents and Japanese gives way to English', () => {
  assert.match(written('fr_FR', 'a.cast', 'export', '--ascii'), /Microtaches/);
  assert.match(written('ja_JP', 'a.cast', 'export', '--ascii'), /Call stack/);
  assert.match(run('ja_JP', 'export', '--ascii', 'a.js', '-o', 'b.cast').stderr, /in English/);
});

test('a language that loopscope lacks is refused, naming those that it has', () => {
  const { status, stderr } = loopscope(['trace', '-e', '1', '--lang', 'de']);
  assert.equal(status, 2);
  assert.match(stderr, /--lang takes en\|.*ja.*, not 'de'/);
});
