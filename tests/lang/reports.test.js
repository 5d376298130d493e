// The reports in each language: their prose is all translated, and nothing else about them changes.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { loopscope, root, scratch } = require('../support/loopscope');

const LANGUAGES = fs
  .readdirSync(path.join(root, 'src/lang/catalogues/common'))
  .filter((name) => name.endsWith('.po'))
  .map((name) => path.basename(name, '.po'));

// Their names are too short to be taken for English.
const SCRIPTS = {
  'a.js': `setTimeout(function t() { console.log('A'); }, 0);
setImmediate(function i() { console.log('B'); });
(async function f() { await 0; console.log('C'); })();
process.nextTick(Math.abs.bind());
clearTimeout(setTimeout(function c() {}, 9));`,
  'b.js': `let n = 500;
(function g() { if (n--) queueMicrotask(g); })();
setTimeout(function s() { for (const e = Date.now() + 80; Date.now() < e; ); });
setTimeout(function v() { (async function r() { throw 1; })(); }, 5);`,
  'c.js': `(async function w() { await new Promise(() => {}); })();`,
  'd.js': `setInterval(function k() {}, 1000);`,
};
const cwd = scratch(SCRIPTS);
const SUITE = path.join(root, 'tests/recordings/v2-suite.loop');
const SERVER = path.join(root, 'tests/recordings/v2-seats.loop');
for (const name of Object.keys(SCRIPTS))
  loopscope(['record', name, '-o', name.replace('.js', '.loop'), '--max-events=20000'], { cwd });

const OF_SCRIPTS = [
  ['why', 'a.loop', 'A'],
  ['why', 'a.loop', 'the rest of f'],
  ['why', 'a.loop', 'c'],
  ['why', 'a.loop', 'A', 'B'],
  ['why', 'a.loop', 'A', 'C'],
  ['why', 'a.loop', 'main script', 'abs'],
  ['why', 'b.loop', 'g'],
  ['findings', 'a.loop'],
  ['findings', 'b.loop'],
  ['findings', 'c.loop'],
  ['findings', 'd.loop'],
  ['diff', 'a.loop', 'a.loop'],
  ['diff', 'a.loop', 'c.loop'],
  ['trace', 'a.loop'],
  ['explore', 'a.js', '--max-runs=3'],
];
const OF_PROCESSES = [
  ['outline', SUITE],
  ['outline', SERVER],
  ['findings', SUITE],
  ['diff', SUITE, SERVER],
];

function run(language, [command, ...args], ...more) {
  const { status, stdout, stderr } = loopscope([command, '--lang', language, ...args, ...more], {
    cwd,
  });
  return { status, stdout, stderr };
}

// Enough for the characters that the catalogues use.
const width = (text) => text.length + (text.match(/[\u3000-\u9fff\uff01-\uff60]/g)?.length ?? 0);

for (const args of [...OF_SCRIPTS, ...OF_PROCESSES])
  test(`${args.map((arg) => path.basename(arg)).join(' ')}: only the prose changes`, () => {
    const [english, json] = [run('en', args), run('en', args, '--json')];
    for (const language of LANGUAGES) {
      assert.deepEqual(run(language, args, '--json'), json);
      const { status, stdout, stderr } = run(language, args);
      assert.equal(status, english.status, stderr);
      assert.notEqual(stdout + stderr, english.stdout + english.stderr);
      assert.doesNotMatch(stdout + stderr, /\{[a-z_]+\}|\b(de|a) el |\b(de|à) le |^[。、）」]/m);
      // A finding's first line is left whole for editors, as the rows of a table are.
      if (args[0] !== 'trace' && args[0] !== 'outline')
        for (const line of stdout.split('\n').filter((text) => !/^\S+:\d+: /.test(text)))
          assert.ok(width(line) < 80, line);
    }
  });

test('no English is left in Japanese', () => {
  const names = `${Object.values(SCRIPTS).join()} loop loopscope Node timers poll check main
    immediate tick try catch resolve reject unref clearInterval schedule slack max runs events
    default timer turn slow quick startup starvation blocking race rejection alive`;
  for (const args of OF_SCRIPTS) {
    const { stdout, stderr } = run('ja', args);
    const known = names.match(/[a-z]+/gi);
    const words = (stdout + stderr).match(/[a-z]{3,}/gi) ?? [];
    assert.deepEqual(
      words.filter((word) => !known.includes(word)),
      [],
      stdout + stderr,
    );
  }
});

test('the columns of a table stay where they are', () => {
  const nameColumn = (line) => width(line.slice(0, line.search(/\S+$/)));
  const columns = (language) => {
    const [headings, ...rows] = run(language, ['outline', SUITE]).stdout.split('\n');
    const [listing] = run(language, ['trace', 'a.loop']).stdout.split('\n');
    const before = (text) => (line) => width(line.slice(0, Math.max(line.indexOf(text), 0)));
    return [nameColumn(headings), rows.map(before('node ')), before(' id')(listing.toLowerCase())];
  };
  for (const language of LANGUAGES) assert.deepEqual(columns(language), columns('en'));
});

test('why offers its names in English, and also takes one as it is shown', () => {
  const offered = (language) => run(language, ['why', 'a.loop', 'zz']).stderr.match(/^ {2}.*/gm);
  assert.ok(offered('en').includes("  'main script'"));
  assert.deepEqual(offered('es'), offered('en'));
  const answer = run('es', ['why', 'a.loop', 'the rest of f']);
  assert.match(answer.stdout, /^El resto de f se ejecutó/);
  assert.deepEqual(run('es', ['why', 'a.loop', 'El resto de f']), answer);
});

test('a hint, which the trace stores in English, is translated where it is shown', () => {
  const hint = (code, ...flags) => run('es', ['findings', ...flags, '-e', code]).stderr;
  assert.equal(
    hint('require("http")', '--builtin'),
    "loopscope: [eval]:1: el bucle integrado no tiene el módulo 'http'; " +
      'prueba con: loopscope --node -e CODE\n',
  );
  assert.match(
    hint('f（1)'),
    /: （ \(U\+FF08\) es un carácter de ancho completo; pon en su lugar su/,
  );
  assert.match(hint('document.body'), /necesita document, así que se reinicia en el modelo de/);
  assert.match(hint('function f() { await 0; }'), /SyntaxError: await is only valid in async/);
});
