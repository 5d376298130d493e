// The data in an exported page, which needs no browser to be read.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { loopscope, root, scratch } = require('../support/loopscope');

const out = path.join(scratch(), 'out.html');
const example = path.join(root, 'examples', '5-promise-before-timer.js');

function exported(args, status = 0) {
  const result = loopscope(['export', ...args, '-o', out]);
  assert.equal(result.status, status, result.stderr);
  const html = fs.readFileSync(out, 'utf8');
  const story = JSON.parse(/type="application\/json">(.*?)<\/script>/s.exec(html)[1]);
  const textOf = (pieces) => pieces.map((piece) => story.pieces[piece][0]).join('');
  const linesOf = (list) =>
    list < 0 ? [] : [...linesOf(story.lists[list][0]), ...story.lists[list].slice(1)];
  /** A panel's lines at a step, with "|" between cells. */
  const panel = (name, step) =>
    linesOf(story.steps.at(step).lists[story.panels.findIndex((one) => one.name === name)]).map(
      (line) =>
        story.lines[line]
          .slice(1)
          .map((cell) => textOf(cell.slice(1)))
          .join('|'),
    );
  const find = (pattern) => story.steps.findIndex((step) => pattern.test(textOf(step.says)));
  return { ...result, html, story, textOf, panel, find };
}

test('the panels hold what the program has at each step', () => {
  const { story, panel, find } = exported([example]);
  const queued = find(/^The main script ends/);
  assert.deepEqual(panel('stack', queued), ['empty']);
  assert.deepEqual(panel('microtasks', queued), ['promise|boo']);
  assert.deepEqual(panel('apis', queued), ['foo|1 ms', '100']);
  assert.deepEqual(panel('console', 0), ['no output yet']);
  const running = find(/^foo moves from the macrotask queue to the stack/);
  assert.match(panel('stack', running)[0], /^foo/);
  assert.equal(story.steps[running].from, 'macrotasks');
  assert.deepEqual(panel('ring', running).slice(0, 2), ['timers', 'close|pending']);
});

test('every word of a still is on the page at that step', () => {
  const { story, panel, textOf } = exported([example]);
  const still = path.join(scratch(), 'still.svg');
  for (const step of [3, 8, 14, 19]) {
    const { says, place } = story.steps[step];
    const onPage = [
      ...story.panels.flatMap(({ name, title }) => [title, ...panel(name, step)]),
      ...story.files[place[0]].lines.map(textOf),
      textOf(says),
    ].join(' ');
    loopscope(['export', example, '--at', `${step}`, '-o', still]);
    const [, ...texts] = fs.readFileSync(still, 'utf8').split(/<text [^>]*y="(?!13")\d+"[^>]*>/);
    const words = texts.flatMap((text) => /^[^<]*/.exec(text)[0].match(/[a-z]{3,}/gi) ?? []);
    assert.ok(words.length > 40);
    // The page leaves out queues that are never used, and scrolls where a terminal counts.
    const spared = /^(nextTick|more|who|waits)$/;
    assert.deepEqual(
      words.filter((word) => !onPage.includes(word) && !spared.test(word)),
      [],
    );
  }
});

test('a line of output grows with each write, and blanks stay', () => {
  const code = `process.stdout.write('  a');\nprocess.stdout.write('b\\n\\nc  d\\n');`;
  const { panel, find } = exported(['-e', code]);
  assert.deepEqual(panel('console', find(/prints/)), ['▸|  a']);
  assert.deepEqual(panel('console', -1), ['  ab', '', 'c  d']);
});

test('a long queue comes to the count of the rest', () => {
  const code = 'for (let i = 0; i < 300; i++) setImmediate(function job() {});';
  const { panel, find } = exported(['-e', code]);
  const lane = panel('macrotasks', find(/^The main script ends/)).find((line) => /job/.test(line));
  assert.equal(lane.match(/job/g).length + Number(/\+(\d+)$/.exec(lane)[1]), 300);
  assert.ok(lane.length <= 70);
});

test('a flood of output keeps its end, and counts the rest', () => {
  const code = `const lines = (count) => [...Array(count).keys()].join('\\n');
console.log('first'); console.log(lines(30000)); console.log(lines(50)); console.log('last');`;
  const lines = exported(['-e', code]).panel('console', -1);
  assert.deepEqual(lines.slice(0, 3), ['first', '(20001 lines are left out)', '20001']);
  assert.deepEqual(lines.slice(-13, -10), ['29999', '(40 lines are left out)', '40']);
  assert.equal(lines.at(-1), 'last');
});

test('a page says what it lacks of the run', () => {
  assert.equal(exported([example]).story.shortfall, undefined);
  const { story } = exported([example, '--from', '5', '--to', '8', '--speed', '3']);
  assert.deepEqual([story.first, story.steps.length, story.speed], [5, 4, 3]);
  assert.match(story.shortfall, /^This page has only steps 5 to 8\. The run ends at step \d+\.$/);
  const endless = ['-e', 'setInterval(() => console.log(1), 5)', '--max-events', '20000'];
  assert.match(exported(endless, 3).story.shortfall, /only steps 0 to 2000\..*was cut off/);
});

test("an author's mistakes are reported, and stay out of the page", () => {
  const { stderr, html } = exported(['-e', '1\n/* loopscope\n@ nosuchname: start\nLost.\n*/']);
  assert.match(stderr, /nosuchname/);
  assert.doesNotMatch(html, /nosuchname|Lost\./);
});

test('a question has no rule beside it, which could answer it', () => {
  const code = `setTimeout(function late() {});\n`;
  const asked = `${code}/* loopscope\n@ late: enqueue\n? Next?\n[x] a\n[ ] b\n*/`;
  const sentences = ({ story, find }) => story.steps[find(/^late is due/)].says.length;
  assert.deepEqual(
    [code, asked].map((text) => sentences(exported(['-e', text]))),
    [2, 1],
  );
});

test('the options that shape a picture are accepted, with a remark', () => {
  const { html, stderr } = exported([example, '--size', '100x30', '--ascii']);
  assert.match(stderr, /--size and --ascii do not apply to a page/);
  assert.equal(html, exported([example]).html);
});

test('a page in one language replaces one in another', () => {
  const english = exported([example]).story.words;
  for (const code of ['es', 'fr', 'ja']) {
    const { html, story } = exported([example, '--lang', code]);
    assert.ok(html.includes(`<html lang="${code}">`));
    assert.notEqual(story.words.next, english.next);
  }
});
