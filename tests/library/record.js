// Records what the cases print: those in cases/node and cases/members with the Node that runs this,
// which must be 24, and those in cases/browser and cases/pages with the chromium on PATH.
//
//   node tests/library/record.js [PART-OF-A-NAME]
'use strict';

const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const { listCases } = require('./list');
const { Chromium } = require('./chromium');

const chosen = (group) =>
  listCases(group).filter(({ name }) => name.includes(process.argv[2] ?? ''));

function recordNode(cases) {
  if (!process.version.startsWith('v24.')) throw new Error(`needs Node 24, not ${process.version}`);
  for (const { file, outputFile } of cases) {
    fs.writeFileSync(outputFile, execFileSync(process.execPath, [file]));
  }
}

async function recordChromium(cases) {
  const chromium = new Chromium();
  try {
    for (const each of cases) {
      const isPage = each.name.startsWith('pages/');
      fs.writeFileSync(each.outputFile, await (isPage ? chromium.open(each) : chromium.run(each)));
    }
  } finally {
    await chromium.close();
  }
}

const forNode = [...chosen('node'), ...chosen('members')];
if (forNode.length > 0) recordNode(forNode);
const forChromium = [...chosen('browser'), ...chosen('pages')];
if (forChromium.length > 0) recordChromium(forChromium);
