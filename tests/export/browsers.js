// Drives the Chromium and the Firefox that are on PATH.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const puppeteer = require('puppeteer-core');

// Generous, since it only has to tell a hang from a busy machine.
const DEADLINE_MS = 180_000;

const BROWSERS = {
  chromium: {
    programs: ['chromium'],
    browser: 'chrome',
    pipe: true,
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--disable-component-update',
      ...(process.getuid() === 0 ? ['--no-sandbox'] : []),
    ],
  },
  firefox: {
    programs: ['firefox-esr', 'firefox'],
    browser: 'firefox',
    extraPrefsFirefox: {
      'dom.events.testing.asyncClipboard': true, // it can be read without a prompt
      'layout.css.prefers-color-scheme.content-override': 0, // dark
    },
  },
};

function launch(name) {
  const { programs, ...options } = BROWSERS[name];
  const executablePath = programs
    .flatMap((program) => process.env.PATH.split(':').map((folder) => path.join(folder, program)))
    .find((file) => fs.existsSync(file));
  if (!executablePath) throw new Error(`${name} is not installed; ./dev test-page installs it`);
  return puppeteer.launch({
    executablePath,
    timeout: DEADLINE_MS,
    protocolTimeout: DEADLINE_MS,
    ...options,
  });
}

module.exports = { DEADLINE_MS, launch };
