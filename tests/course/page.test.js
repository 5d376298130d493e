// The exported page in real Chromium, where that is installed.
'use strict';

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { loopscope, scratch } = require('../support/loopscope');

const skip = spawnSync('chromium', ['--version']).error && 'chromium is not installed';

/* global document, KeyboardEvent */
function pressKeysInPage() {
  const press = (key) => document.dispatchEvent(new KeyboardEvent('keydown', { key }));
  const shown = () => [...document.querySelectorAll('g:not([display=none]) text')];
  const look = (...keys) => {
    keys.forEach(press);
    return shown()
      .map((text) => text.textContent)
      .join('|');
  };
  const seen = {
    title: document.title,
    first: look(),
    stepped: look('ArrowRight', 'ArrowRight'),
    back: look('ArrowLeft', 'ArrowLeft'),
    question: look(']'),
    answered: look('1'),
    verdict: document.querySelector('summary').textContent,
    last: look('End'),
    offGrid: shown().filter((text) => {
      const right = text.getEndPositionOfChar(text.getNumberOfChars() - 1).x;
      return Math.abs(right / 9 - Math.round(right / 9)) > 0.2;
    }).length,
  };
  document.body.textContent = encodeURIComponent(JSON.stringify(seen));
}

/** What pressKeysInPage() saw in the page. */
function visit(page) {
  fs.appendFileSync(page, `<script>addEventListener('load', ${pressKeysInPage})</script>`);
  const flags = [
    'headless',
    'disable-gpu',
    'disable-background-networking',
    'disable-component-update',
    'disable-quic',
    'disable-sync',
    'no-first-run',
    `user-data-dir=${scratch()}`,
    'dump-dom',
  ];
  if (process.getuid() === 0) flags.push('no-sandbox');
  const args = [...flags.map((flag) => `--${flag}`), `file://${page}`];
  const { stdout } = spawnSync('chromium', args, { encoding: 'utf8', timeout: 120_000 });
  return JSON.parse(decodeURIComponent(/<body>(.*)<\/body>/.exec(stdout)[1]));
}

test('the page steps by key, asks its question and keeps to the grid', { skip }, () => {
  const page = path.join(scratch(), 'page.html');
  const script = path.join(__dirname, 'fixtures', 'hostile.js');
  assert.equal(loopscope(['export', script, '-o', page]).status, 0);
  const seen = visit(page);

  assert.equal(seen.title, "</title><script>document.title = 'broken'</script>");
  assert.ok(seen.first.includes('A note with </script> and <b>tags</b> in it.'));
  assert.match(seen.stepped, /step 2\//);
  assert.equal(seen.back, seen.first);
  assert.ok(seen.question.includes('Is <i> text?') && !seen.question.includes('It is.'));
  assert.ok(seen.answered.includes('It is.'));
  assert.match(seen.verdict, /Not quite/);
  assert.ok(seen.last.includes('</svg>&amp;"'));
  assert.equal(seen.offGrid, 0);
});
