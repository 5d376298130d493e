'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { loopscope, parseLines, root, scratch } = require('../support/loopscope');

const hostile = path.join(__dirname, 'fixtures', 'hostile.js');
const example = path.join(root, 'examples', '5-promise-before-timer.js');
const folder = scratch();
const ESC = '\x1b';

function exported(extension, ...args) {
  const out = path.join(folder, `out.${extension}`);
  const { status, stderr } = loopscope(['export', ...args, '-o', out]);
  assert.equal(status, 0, stderr);
  return fs.readFileSync(out, 'utf8');
}

const blankScreen = (columns, rows) => Array.from({ length: rows }, () => Array(columns).fill(' '));
const linesOf = (screen) => screen.map((row) => row.join('').trimEnd());

/** Writes text into a row of cells and returns the next column. The fixtures' only wide text is Han. */
function put(row, x, text) {
  for (const character of text) {
    row[x++] = character;
    if (/\p{Script=Han}/u.test(character)) row[x++] = '';
  }
  return x;
}

/** The screen that a cast leaves. It fails on any sequence but a move, a style or the set-up. */
function screenOfCast(cast) {
  const [header, ...events] = parseLines(cast);
  const screen = blankScreen(header.width, header.height);
  let [x, y] = [0, 0];
  for (const [, code, data] of events) {
    if (code !== 'o') continue;
    for (const [index, piece] of data.split(`${ESC}[`).entries()) {
      const parts = index ? /^([\d;]*[Hm]|\?25[hl]|2J)(.*)$/s.exec(piece) : ['', '', piece];
      assert.doesNotMatch(parts[2], /\p{Cc}/u);
      const move = /^(\d+);(\d+)H/.exec(parts[1]);
      if (move) [y, x] = [move[1] - 1, move[2] - 1];
      x = put(screen[y], x, parts[2]);
      assert.ok(x <= header.width);
    }
  }
  return linesOf(screen);
}

function screenOfStill(svg) {
  const screen = blankScreen(80, 24);
  for (const [, x, y, text] of svg.matchAll(/<text [^>]*x="(\d+)" y="(\d+)"[^>]*>([^<]*)</g)) {
    const plain = text.replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code));
    put(screen[Math.floor(y / 17)], x / 9, plain);
  }
  for (const [, x, y, path] of svg.matchAll(/ L" d="M(\d+) (\d+)([^"]*)/g)) {
    const rule = /^m0 8.5h(\d+)$/.exec(path);
    put(screen[y / 17], x / 9, '+'.repeat(rule ? rule[1] / 9 : 1));
  }
  return linesOf(screen);
}

const secondsOf = (cast) => parseLines(cast).at(-1)[0];

test('a cast that has played up to a step shows the still of that step', () => {
  for (const step of ['0', '1', '7', '12', '20']) {
    const still = screenOfStill(exported('svg', example, '--at', step));
    assert.match(still[0], new RegExp(`step ${step}/`));
    const played = screenOfCast(exported('cast', example, '--to', step));
    assert.deepEqual(
      played.map((line) => line.replace(/[─│╭╮╰╯├┤]/g, '+')),
      still,
    );
  }
});

test('the heap lesson shows the variable and the object that its note speaks of', () => {
  const lesson = path.join(root, 'examples', 'course', '02-heap.js');
  const screen = screenOfStill(exported('svg', lesson, '--at', '5')).join('\n');
  assert.match(screen, /cart = → #1.*items: 0.*The variable cart belongs/s);
});

test('a cast has its size, rising times, and chapters as markers', () => {
  const [header, ...events] = parseLines(exported('cast', hostile, '--size', '100x30'));
  assert.deepEqual([header.version, header.width, header.height], [2, 100, 30]);
  const times = events.map(([time]) => time);
  assert.deepEqual(
    times,
    [...times].sort((a, b) => a - b),
  );
  const markers = events.filter(([, code]) => code === 'm').map(([, , label]) => label);
  assert.deepEqual(markers, ['One </h2> "chapter"', 'Two']);
});

test('speed and range shorten a cast, but a note is held as long', () => {
  const whole = secondsOf(exported('cast', example));
  assert.ok(secondsOf(exported('cast', example, '--speed', '4')) < whole / 2);
  assert.ok(secondsOf(exported('cast', example, '--from', '5', '--to', '8')) < whole / 2);
  const [, first, ...rest] = parseLines(exported('cast', hostile, '--speed', '16'));
  assert.ok(rest.find(([time]) => time > first[0])[0] > 3);
});

test('a note too long for the screen is shown whole, and listed once', () => {
  const words = Array.from({ length: 900 }, (_, i) => `word${i}.`);
  const code = `1\n/* loopscope\n@ begin\n# Long\n${words.join(' ')}\n*/`;
  const svg = exported('svg', '-e', code);
  assert.deepEqual(
    words.filter((word) => !svg.includes(word)),
    [],
  );
  const markers = parseLines(exported('cast', '-e', code)).filter((event) => event[1] === 'm');
  assert.equal(markers.length, 1);
});

test('a note past the limit is reported with its line', () => {
  const input = `1\n/* loopscope\n@ begin\n${'word '.repeat(20000)}\n*/`;
  const { stderr } = loopscope(['export', '-', '-o', path.join(folder, 'x.svg')], { input });
  assert.match(stderr, /:4: a note can be at most 64 KiB long/);
});

test("a script's text stays text", () => {
  const screen = screenOfCast(exported('cast', hostile)).join('\n');
  assert.ok(screen.includes('</svg>&amp;"') && screen.includes('␛]0;x'), screen);
  const tagsOf = (text) => [...text.matchAll(/<(\/?[\w!]+)/g)].map(([, tag]) => tag);
  const svg = exported('svg', hostile);
  assert.doesNotMatch(svg, /[^\P{Cc}\n]|\uffff|&(?!#\d+;)/u);
  for (const tag of tagsOf(svg))
    assert.match(tag, /^\/?(svg|title|style|rect|g|animate|text|path)$/);
  const page = tagsOf(exported('html', hostile));
  const count = (tag) => page.filter((other) => other === tag).length;
  assert.deepEqual(['/script', '/title', '!', 'img', 'i'].map(count), [2, 1, 0, 0, 0]);
});

function checkPerfetto(events) {
  const open = new Map();
  const flows = new Map();
  for (const event of events) {
    const key = 'be'.includes(event.ph) ? `${event.name} ${event.id}` : event.tid;
    if (!open.has(key)) open.set(key, []);
    const stack = open.get(key);
    if ('Bb'.includes(event.ph)) stack.push(event);
    if ('Ee'.includes(event.ph)) {
      const begin = stack.pop();
      assert.ok(begin.ts < event.ts);
      assert.deepEqual([event.name, event.cat], [begin.name, begin.cat]);
    }
    if (event.ph === 's') flows.set(event.id, [stack[0].name]);
    if (event.ph === 'f') flows.get(event.id).push(stack.at(-1).name);
  }
  assert.deepEqual([...open.values()].flat(), []);
  return [...flows.values()];
}

test('Perfetto slices nest, and flows go from the scheduler to the callback', () => {
  const eventsOf = (...args) => JSON.parse(exported('json', ...args)).traceEvents;
  assert.deepEqual(checkPerfetto(eventsOf(example)), [
    ['main script', 'foo'],
    ['main script', 'boo'],
  ]);
  assert.deepEqual(checkPerfetto(eventsOf(example, '--from', '3', '--to', '6')), []);
  assert.ok(eventsOf(hostile).some((event) => event.args?.text?.includes(`${ESC}[2J`)));
});

test('--only exports the steps of one part', () => {
  const seats = path.join(root, 'tests', 'recordings', 'v2-seats.loop');
  const screen = screenOfCast(exported('cast', seats, '--only', '/bob'));
  assert.match(screen[0], /seats\.js › GET \/bob/);
  assert.match(screen.join('\n'), /The request is answered with 200/);
  assert.match(exported('svg', seats, '--only', '/bob', '--at', '0'), /GET \/bob comes in/);
  const page = exported('html', seats, '--only', '/bob');
  assert.match(page, /<title>GET \/bob/);
  assert.match(page, /GET \/ada ran here/);
});

test('Perfetto has a track for each process, and a slice for each test', () => {
  const suite = path.join(root, 'tests', 'recordings', 'v2-suite.loop');
  const events = JSON.parse(exported('json', suite)).traceEvents;
  checkPerfetto(events);
  const named = events.filter(({ name }) => name === 'process_name');
  const names = new Map(named.map(({ pid, args }) => [pid, args.name]));
  assert.deepEqual(
    events
      .filter(({ cat, ph }) => cat === 'test' && ph === 'b')
      .map(({ pid, name, args }) => `${names.get(pid)}: ${name} ${args.result}`),
    [
      'node cart.test.js: an empty cart costs nothing passed',
      'node cart.test.js: a coupon is applied once failed',
      'node stock.test.js: a reservation expires passed',
      'node stock.test.js: the warehouse answers passed',
      'node stock.test.js: stock is counted at night skipped',
    ],
  );
  assert.equal(names.get(events.find(({ name }) => name === 'expire').pid), 'node stock.test.js');
  assert.ok(events.some(({ ph, name }) => ph === 'X' && name.includes('after the limit')));
  checkPerfetto(JSON.parse(exported('json', suite, '--only', 'coupon')).traceEvents);
});

test('a recording exports as its script does, notes included', () => {
  const recording = path.join(folder, 'hostile.loop');
  assert.equal(loopscope(['record', hostile, '-o', recording]).status, 0);
  assert.equal(exported('html', recording), exported('html', hostile));
});

test('an endless script gives a valid file, cut at the limit', () => {
  const out = path.join(folder, 'endless.cast');
  const code = 'setInterval(() => console.log(1), 5)';
  const args = ['export', '-e', code, '--max-time', '0', '--speed', '16', '-o', out];
  const { status, stderr } = loopscope(args);
  assert.equal(status, 3);
  assert.match(stderr, /event limit: 1000000 events.*ends at step 2000 of/s);
  assert.match(screenOfCast(fs.readFileSync(out, 'utf8'))[0], /step 2000\//);
});

test('what cannot be done is refused, and the old file stays', () => {
  const picture = exported('svg', '-e', '1');
  const old = path.join(scratch({ 'old.svg': picture }), 'old.svg');
  for (const [args, message] of [
    [['-o', 'x.gif'], /\.html, \.svg, \.cast or \.json/],
    [['-o', 'x.cast', '--at', '2'], /must end in \.svg/],
    [['-o', old, '--at', '999'], /no step 999: the last is \d+/],
    [['-o', old, '--from', '9', '--to', '2'], /--from 9 comes after --to 2/],
    [['-o', old, '--size', '40x10'], /40x10/],
    [['-o', path.join(folder, 'missing', 'x.svg')], /No such file/],
  ]) {
    const { status, stderr } = loopscope(['export', example, ...args], { cwd: folder });
    assert.equal(status, 2);
    assert.match(stderr, message);
  }
  assert.equal(fs.readFileSync(old, 'utf8'), picture);
});

// Each starts as an export does.
const OWN_FILES = {
  html: '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n<title>Mine</title>\n',
  svg: '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>',
  cast: '{"version":2,"width":80,"height":24,"env":{"TERM":"xterm-256color"}}\n[0.000,"o","$ "]\n',
  json: '{"displayTimeUnit":"ms","traceEvents":[\n]}\n',
};
for (const [extension, own] of Object.entries(OWN_FILES)) {
  const name = `out.${extension}`;

  test(`someone's own .${extension} is not overwritten`, () => {
    const cwd = scratch({ [name]: own });
    fs.symlinkSync(name, path.join(cwd, `link.${extension}`));
    const made = `made.${extension}`;
    const code = `require('fs').copyFileSync('${name}', '${made}')`;
    for (const out of [name, `link.${extension}`, made]) {
      assert.ok(!fs.existsSync(path.join(cwd, made)), 'the script ran before the refusal');
      const { status, stderr } = loopscope(['export', '-e', code, '-o', out], { cwd });
      assert.equal(status, 2);
      assert.ok(stderr.includes(`${out} is not an exported trace`), stderr);
      assert.equal(fs.readFileSync(path.join(cwd, out), 'utf8'), own);
    }
  });

  test(`an earlier .${extension} export is replaced, whichever release wrote it`, () => {
    const released = fs.readFileSync(
      path.join(root, 'tests', 'recordings', `v1-export-${extension}`),
    );
    const cwd = scratch({ [name]: released });
    for (const word of ['first', 'second']) {
      const { status, stderr } = loopscope(['export', '-e', `console.log('${word}')`, '-o', name], {
        cwd,
      });
      assert.equal(status, 0, stderr);
      assert.match(fs.readFileSync(path.join(cwd, name), 'utf8'), new RegExp(word));
    }
  });
}

test('a script that fails is exported, and that is reported', () => {
  const { status, stderr } = loopscope([
    'export',
    '-e',
    'typo()',
    '-o',
    path.join(folder, 'x.svg'),
  ]);
  assert.equal(status, 0);
  assert.match(stderr, /exited with code 1/);
});

test('a note that matches nothing is reported with its line', () => {
  const code = '1\n/* loopscope\n@ gone: start\ntext\n*/';
  const { stderr } = loopscope(['export', '-e', code, '-o', path.join(folder, 'x.svg')]);
  assert.match(stderr, /:3: nothing in this run matches "@ gone: start"/);
});
