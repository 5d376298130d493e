// Each example and lesson prints what Node prints, or what Chromium printed (in chromium/,
// which record.js makes).
'use strict';

const assert = require('node:assert/strict');
const { execFileSync, spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { needsHolds } = require('../explore/support');
const { binary, cases, outputOf, root, scratch, traceEvents } = require('../support/loopscope');

const examples = path.join(root, 'examples');
// Lessons in which real Node may give either order, and the order that their notes describe.
const RACES = { '11-timeout-vs-immediate.js': 'timeout\nimmediate\n' };
if (parseInt(process.versions.node) > 24) RACES['12-reading-a-file.js'] = 'B\nA\n';

const FLAKY_TEST = '31-race-in-a-test.js';

const read = (...parts) => fs.readFileSync(path.join(...parts), 'utf8');
const sortLines = (text) => text.split('\n').sort();

// The conformance suite holds these to Node's output.
test('the examples are the basic cases', () => {
  const scriptsIn = (folder) => fs.readdirSync(folder).filter((name) => name.endsWith('.js'));
  const basics = path.join(cases, 'basics');
  assert.deepEqual(scriptsIn(examples), scriptsIn(basics));
  const codeOf = (source) => source.replace(/^.*|\n\/\* loopscope[^]*/g, '');
  for (const name of scriptsIn(basics))
    assert.equal(codeOf(read(examples, name)), codeOf(read(basics, name)));
});

for (const name of fs.readdirSync(path.join(examples, 'course'))) {
  if (name === FLAKY_TEST) continue;
  test(name, () => {
    const file = path.join(examples, 'course', name);
    const ours = outputOf(traceEvents([file]));
    const real = /^run: --browser/m.test(read(file))
      ? read(__dirname, 'chromium', name.replace(/js$/, 'out'))
      : execFileSync(process.execPath, [file], { encoding: 'utf8' });
    if (!(name in RACES)) return assert.equal(ours, real);
    assert.deepEqual(sortLines(ours), sortLines(real));
    assert.equal(ours, RACES[name]);
  });
}

test('the lessons show a callback of the user in poll, in pending and in close', () => {
  const phaseOf = (name, text) => {
    const events = traceEvents([path.join(examples, 'course', name)]);
    const printed = events.findIndex((event) => event.event === 'output' && event.text === text);
    assert.notEqual(printed, -1);
    return events.slice(0, printed).findLast((event) => event.event === 'phase').phase;
  };
  assert.equal(phaseOf('12-reading-a-file.js', 'A\n'), 'poll');
  assert.equal(phaseOf('13-pending-and-close.js', 'error\n'), 'pending');
  assert.equal(phaseOf('13-pending-and-close.js', 'close\n'), 'close');
});

test('no script has a comment in a human language', () => {
  for (const name of fs.readdirSync(examples, { recursive: true }).filter((n) => /js$/.test(n))) {
    const [code] = read(examples, name).split('\n/* loopscope');
    assert.doesNotMatch(code.replace(`// node ${path.basename(name)}`, ''), /\/[/*] /, name);
  }
});

test(`${FLAKY_TEST} fails as it says it would, and its cure holds`, needsHolds, () => {
  const source = read(examples, 'course', FLAKY_TEST);
  const explore = (code) => {
    const folder = scratch({ 'a.js': code });
    const options = { cwd: folder, encoding: 'utf8' };
    const { stdout } = spawnSync(binary, ['explore', '--node', '--json', 'a.js'], options);
    return stdout.trim().split('\n').map(JSON.parse);
  };
  const outcomes = explore(source);
  assert.ok(outcomes.some(({ failed }) => !failed));
  const [, answer] = source.match(/^\[x\] (.*)/m);
  assert.match(outcomes.find(({ failed }) => failed).output, new RegExp(`actual: ${answer}\\b`));

  const [cure] = source.match(/cache \?\?= stat\('\.'\)/);
  const cured = source.replace("cache = await stat('.')", `await (${cure})`);
  assert.notEqual(cured, source);
  assert.deepEqual(
    explore(cured).map(({ failed }) => failed),
    [undefined],
  );
});

test('a lesson that asks for Node gets it, unless the command line says otherwise', () => {
  const hostOf = (...flags) =>
    traceEvents([...flags, '-e', '1\n/* loopscope\nrun: --node\n*/'])[0].host;
  assert.deepEqual([hostOf(), hostOf('--builtin')], ['node', 'builtin']);
});

test("keys and the author's warnings stay out of every export, and translations get in", () => {
  const lesson = read(examples, 'course', '01-call-stack.js').replace(/\*\/\n$/, '@ lost\nx\n*/');
  const cwd = scratch({ 'a.js': lesson });
  for (const out of ['a.html', 'a.svg', 'a.cast']) {
    const args = ['export', 'a.js', '-o', out, '--lang', 'fr'];
    const { stderr } = spawnSync(binary, args, { cwd, encoding: 'utf8' });
    assert.match(stderr, /a\.js:\d+: .*lost/);
    assert.match(read(cwd, out), /Tout le reste du/);
    assert.doesNotMatch(
      read(cwd, out),
      /Appuyez sur q|Press q|The rest of the course|lost\W+n'est/,
    );
  }
});
