// Records what the lessons for a browser print, with the chromium on PATH.
//
//   node tests/course/record.js
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { Chromium } = require('../library/chromium');

const course = path.join(__dirname, '../../examples/course');

async function record() {
  const chromium = new Chromium();
  try {
    for (const name of fs.readdirSync(course)) {
      const file = path.join(course, name);
      const source = fs.readFileSync(file, 'utf8');
      const [forBrowser, id] = source.match(/^run: --browser(?: --click (\w+))?/m) ?? [];
      if (!forBrowser) continue;
      const output = id
        ? await chromium.run({ source, page: '', clicks: [id] })
        : await chromium.open({ file, source, inputs: [] });
      fs.writeFileSync(path.join(__dirname, 'chromium', name.replace(/js$/, 'out')), output);
    }
  } finally {
    await chromium.close();
  }
}

record();
