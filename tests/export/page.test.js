// The exported page in real Chromium and Firefox. Nothing here waits for a length of time.
'use strict';

/* global axe, document, getSelection, history, location, window */

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { after, before, describe, test } = require('node:test');
const { loopscope, root, scratch } = require('../support/loopscope');
const { DEADLINE_MS, launch } = require('./browsers');
const { findFaults, readThrough } = require('./inspect');

const PHONE = { width: 390, height: 720 };
const DESKTOP = { width: 1280, height: 720 };
const SCREENS = [
  PHONE,
  DESKTOP,
  { width: 320, height: 568 },
  { width: 568, height: 320 },
  { width: 844, height: 390 },
];
const AXE = fs.readFileSync(require.resolve('axe-core/axe.min.js'), 'utf8');

const folder = scratch();
const fixture = (name) => path.join(__dirname, 'fixtures', name);
const run = (code) => execFileSync(process.execPath, ['-'], { input: code, encoding: 'utf8' });

let exportCount = 0;
function exported(...args) {
  const out = path.join(folder, `${exportCount++}.html`);
  const { status, stderr } = loopscope(['export', ...args, '-o', out]);
  assert.equal(status, 0, stderr);
  return `file://${out}`;
}

const quiz = exported(fixture('quiz.js'));
const hostile = exported(fixture('hostile.js'));
const excerpt = exported(fixture('quiz.js'), '--from', '3', '--to', '6');
const UNSAFE_CODE = `console.log(escape('a\u202eb\x1b<!--<script>'));\n`;
const unsafe = exported('-e', UNSAFE_CODE);
const realNode = exported(path.join(root, 'tests/recordings/v2-suite.loop'), '--only', 'coupon');
const course = path.join(root, 'examples', 'course');
const lessons = fs
  .readdirSync(course)
  .filter((name) => /^\d.*\.(m?js|html)$/.test(name))
  .map((name, nth) => {
    const lang = ['en', 'es', 'fr', 'ja'][nth % 4];
    return { name, lang, url: exported(path.join(course, name), '--lang', lang) };
  });

function testIn(name) {
  let browser;
  let page;
  /** Errors, and requests for anything but a page. A request that is refused logs an error. */
  const mishaps = [];

  before(async () => {
    browser = await launch(name);
    page = await browser.newPage();
    page.setDefaultTimeout(DEADLINE_MS);
    page.on('pageerror', (error) => mishaps.push(error.message));
    page.on('console', (message) => message.type() === 'error' && mishaps.push(message.text()));
    page.on('request', (request) => {
      if (!/^(about:|data:|file:.*\/\d+\.html)/.test(request.url())) mishaps.push(request.url());
    });
    await page.evaluateOnNewDocument(() =>
      document.addEventListener('securitypolicyviolation', (event) =>
        console.error(`refused: ${event.blockedURI}`),
      ),
    );
    if (name === 'chromium') {
      const session = await browser.target().createCDPSession();
      const permissions = ['clipboardReadWrite', 'clipboardSanitizedWrite'];
      await session.send('Browser.grantPermissions', { permissions });
    }
  });
  after(() => browser?.close());

  const check = (title, body) =>
    test(title, async () => {
      await body();
      assert.deepEqual(mishaps.splice(0), []);
    });
  async function open(url, screen = PHONE) {
    await page.goto('about:blank');
    await page.setViewport(screen);
    await page.goto(url);
  }
  async function press(...keys) {
    for (const key of keys) await page.keyboard.press(key);
  }
  const textOf = (selector) => page.$eval(selector, (element) => element.innerText);
  const stepShown = async () => Number(/\d+/.exec(await textOf('#step')));
  const reaches = (step) =>
    page.waitForFunction(
      (step) =>
        location.hash === `#${step}` &&
        document.getElementById('step').textContent.includes(` ${step}/`),
      { polling: 20 },
      step,
    );
  const choices = () => page.$$eval('.choice', (all) => all.map((choice) => choice.className));
  const readAll = () => page.evaluate(`(${readThrough})(${findFaults})`);

  /** What `act` leaves on the clipboard. */
  async function copiedBy(act) {
    await page.evaluate(() => navigator.clipboard.writeText('nothing yet'));
    await act();
    const changed = async () => {
      const text = await navigator.clipboard.readText();
      return text !== 'nothing yet' && text;
    };
    return (await page.waitForFunction(changed, { polling: 20 })).jsonValue();
  }
  const copySelection = (selector) =>
    copiedBy(async () => {
      await page.$eval(selector, (element) => getSelection().selectAllChildren(element));
      await page.keyboard.down('Control');
      await press('c');
      await page.keyboard.up('Control');
    });

  check('on a phone, a lesson is read, answered and finished by touch alone', async () => {
    await open(quiz);
    assert.match(await textOf('#card'), /Setting up\s+A timer and a promise/);
    await page.select('#speed', '16');
    await page.tap('#play');
    await page.waitForSelector('.choice');
    await page.tap('.choice:nth-child(2)');
    assert.match(await textOf('#card'), /Right\. Microtasks have the secret/);
    await page.tap('#next-note');
    await page.tap('#next');
    await page.tap('.choice:nth-child(2)');
    await page.tap('#next-note');
    assert.match(await textOf('#card'), /That is all\.\s+Right at the first try: 1 of 2\./);
    assert.deepEqual(await page.evaluate(findFaults), []);
    await page.tap('.ending button');
    await reaches(0);
    await press('End');
    assert.doesNotMatch(await textOf('#card'), /first try/);
  });

  for (const screen of SCREENS)
    check(`at ${screen.width}x${screen.height}, all stays in view, large and still`, async () => {
      for (const url of [quiz, realNode]) {
        await open(url, screen);
        const { faults, count, hasEnded } = await readAll();
        assert.deepEqual(faults, []);
        assert.ok(hasEnded && count > 3);
      }
      await page.click('#menu');
      assert.deepEqual(await page.evaluate(findFaults), []);
    });

  // The browsers share the course between them.
  for (const lesson of lessons.filter((_, nth) => (nth % 3 === 0) === (name === 'firefox')))
    check(`${lesson.name} fits a phone, in ${lesson.lang}`, async () => {
      await open(lesson.url);
      assert.equal(await page.$eval('html', (html) => html.lang), lesson.lang);
      const { faults, hasEnded } = await readAll();
      assert.deepEqual([faults, hasEnded], [[], true]);
    });

  check('a verdict marks the choice and stands; a second try starts fresh', async () => {
    await open(quiz, DESKTOP);
    await press(']');
    assert.doesNotMatch(await textOf('body'), /secret|greeting/);
    await page.click('.choice');
    const verdict = [await textOf('#card'), await choices()];
    assert.match(verdict[0], /Not quite\. Microtasks have the secret/);
    assert.deepEqual(verdict[1], ['choice picked wrong', 'choice right']);
    await page.click('.choice:nth-child(2)');
    await press('2');
    assert.deepEqual([await textOf('#card'), await choices()], verdict);
    await press('ArrowRight', 'ArrowLeft');
    assert.deepEqual(await choices(), ['choice', 'choice']);
    assert.doesNotMatch(await textOf('body'), /secret|Not quite/);
    await press('2', 'End');
    assert.match(await textOf('#card'), /first try: 0 of 2/);
  });

  check('on a phone, a question has its code in view, and playing does not answer it', async () => {
    await open(exported(path.join(course, '26-awaits-in-a-row.js')));
    const hidden = await page.$eval('#source .box', (box) => box.scrollHeight - box.clientHeight);
    assert.equal(hidden, 0);
    await page.tap('#play');
    assert.deepEqual(await choices(), ['choice', 'choice']);
  });

  check('Back closes the contents', async () => {
    await open(`${quiz}#2`);
    await press('ArrowRight');
    await reaches(3);
    await page.click('#menu');
    await page.evaluate(() => history.back());
    await reaches(2);
    assert.equal(await page.$eval('#contents', (dialog) => dialog.open), false);
  });

  check('Space and Enter act on the focused control', async () => {
    for (const key of ['Space', 'Enter']) {
      await open(`${quiz}#3`, DESKTOP);
      await page.focus('#back');
      await press(key === 'Space' ? ' ' : key);
      await reaches(2);
      await press(']');
      await page.focus('.choice:nth-child(2)');
      await press(key === 'Space' ? ' ' : key);
      assert.deepEqual(await choices(), ['choice', 'choice picked right']);
    }
    await open(quiz, DESKTOP);
    await press('+', '+', '+', '+', ' ');
    await page.waitForSelector('.choice');
    assert.equal(await page.$eval('#speed', (menu) => menu.value), '16');
  });

  check('the address follows the step, and Back undoes a move', async () => {
    const back = () => page.evaluate(() => history.back());
    await open(`${quiz}#2`);
    assert.equal(await stepShown(), 2);
    await press('ArrowRight');
    await reaches(3);
    await page.select('#speed', '16');
    await page.click('#play');
    await page.waitForSelector('.choice');
    await reaches(await stepShown());
    await back();
    await reaches(3);
    await back();
    await reaches(2);
    await page.click('#menu');
    await page.click('#chapters li:nth-child(3) a');
    await page.waitForSelector('.choice');
    assert.match(await page.evaluate(() => location.hash), /^#\d+\.2$/);
    assert.match(await textOf('#card'), /What does it print/);
  });

  check('a page says that a step is out of range, and that it is not the whole run', async () => {
    await open(`${excerpt}#999`);
    assert.match(await textOf('#card'), /no step 999\. Its steps go from 3 to 6\./);
    await reaches(6);
    await press('Home');
    assert.match(await textOf('#card'), /only steps 3 to 6\. The run ends at step \d+/);
  });

  check('a step marks what it changed, and nothing else', async () => {
    await open(quiz, DESKTOP);
    await press(']');
    for (let left = 5; left && !/^soon moves/.test(await textOf('.sentence')); left--)
      await press('ArrowRight');
    const changed = await page.$$eval('.panel.changed', (all) => all.map((panel) => panel.id));
    assert.ok(changed.includes('stack') && changed.includes('microtasks'), changed);
    assert.ok(!changed.includes('apis') && !changed.includes('console'), changed);
    assert.equal(await textOf('#stack mark'), 'soon');
  });

  check('the copied code runs and has no answers, and the output copies as printed', async () => {
    const whole = fs.readFileSync(fixture('quiz.js'), 'utf8');
    const code = whole.slice(0, whole.indexOf('\n/* loopscope'));
    await open(quiz);
    await press('End');
    const copied = await copiedBy(() => page.click('#source .copy'));
    assert.equal(copied, code);
    assert.equal(await copiedBy(() => page.click('#console .copy')), run(copied));
    assert.equal((await copySelection('#source .content')).trim(), code.trim());
    assert.equal((await copySelection('#console .content')).trim(), run(code).trim());
    await press('Home', ']');
    assert.doesNotMatch(await copySelection('body'), /secret|greeting|Start again|"steps"/);
  });

  check("a script's text stays text, and is copied exactly", async () => {
    await open(hostile);
    assert.equal(await page.title(), "</title><script>document.title = 'broken'</script>");
    assert.match(await textOf('#card'), /One <\/h2> "chapter"\s+A note with <\/script> and <b>/);
    await press(']');
    assert.match(await textOf('#card'), /Is <i> text\?[^]*<\/button> no/);
    await press('End');
    assert.equal(await textOf('#console .content'), '</svg>&amp;"\n␛]0;x␇␛[2J\uffff ');
    assert.equal(await page.$('img, b, i'), null);
    await open(unsafe);
    assert.match(await textOf('#source .content'), /a\ufffdb␛<!--<script>/);
    assert.equal(await copiedBy(() => page.click('#source .copy')), UNSAFE_CODE);
  });

  check('wide and joined characters do not overlap', async () => {
    await open(quiz, DESKTOP);
    await press('End');
    const boxes = await page.$eval('#console .line:last-child .cell > *', ({ firstChild }) =>
      [...new Intl.Segmenter().segment(firstChild.data)].map(({ segment, index }) => {
        const range = document.createRange();
        range.setStart(firstChild, index);
        range.setEnd(firstChild, index + segment.length);
        const { left, right } = range.getBoundingClientRect();
        return { segment, left, right };
      }),
    );
    assert.equal(boxes[5].segment, '👩‍👩‍👧‍👦');
    boxes.slice(1).forEach((box, nth) => assert.ok(box.left > boxes[nth].right - 0.5, box.segment));
  });

  async function checkAccessibility() {
    await page.evaluate(() => Promise.all(document.getAnimations().map((one) => one.finished)));
    if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(AXE);
    const { violations, contrasted } = await page.evaluate(async () => {
      const { violations, passes } = await axe.run({ preload: false });
      return {
        violations: violations.flatMap(({ id, nodes }) =>
          nodes.map(({ target, failureSummary }) => `${id} ${target} ${failureSummary}`),
        ),
        contrasted: passes.find(({ id }) => id === 'color-contrast').nodes.length,
      };
    });
    assert.deepEqual(violations, []);
    assert.ok(contrasted > 3);
  }

  // Firefox takes its scheme when it starts.
  for (const scheme of name === 'firefox' ? ['dark'] : ['light', 'dark'])
    check(`axe finds nothing, and every hue has contrast, in the ${scheme}`, async () => {
      if (name === 'chromium')
        await page.emulateMediaFeatures([{ name: 'prefers-color-scheme', value: scheme }]);
      for (const screen of [PHONE, DESKTOP]) {
        await open(`${quiz}#4`, screen);
        await checkAccessibility();
        await press(']', '1');
        await checkAccessibility();
      }
      assert.ok(await page.evaluate(`matchMedia('(prefers-color-scheme: ${scheme})').matches`));
      await page.click('#menu');
      await checkAccessibility();
      await press('Escape');
      // No one step has every role, so here is each: plain, lit, and on a line that has changed.
      await page.$eval('#card', (card) => {
        const sheet = document.querySelector('style').textContent;
        const roles = [...sheet.matchAll(/\.(\w+)\{--hue/g)].map(([, role]) => role);
        const row = (tag, look) =>
          roles.map((role) => `<${tag} class="${role} ${look}">Ab</${tag}>`);
        const plain = row('span', '').join(' ');
        card.innerHTML = `<p>${plain}</p><p>${row('mark', 'lit').join(' . ')}</p>
          <p class="line changed">${plain}</p>`;
      });
      assert.ok((await page.$$('#card mark')).length >= 15);
      await checkAccessibility();
    });
}

describe('the page', { concurrency: 2 }, () => {
  for (const name of ['chromium', 'firefox'])
    describe(`in ${name}`, { concurrency: 1 }, () => testIn(name));
});
