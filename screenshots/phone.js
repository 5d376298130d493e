// node phone.js PAGE OUT: a lesson's page on three phones: mid-run, asking, and answered in the dark.
'use strict';

const { launch } = require('../tests/export/browsers');

async function main(file, out) {
  const browser = await launch('chromium');
  const page = await browser.newPage();
  const pictures = [];
  async function shoot(scheme) {
    await page.emulateMediaFeatures([{ name: 'prefers-color-scheme', value: scheme }]);
    pictures.push(await page.screenshot({ encoding: 'base64' }));
  }
  await page.setViewport({ width: 390, height: 720 });
  await page.goto(`file://${file}#18`);
  await shoot('light');
  while (!(await page.$('.choice'))) await page.keyboard.press(']');
  await shoot('light');
  await page.keyboard.press('2');
  await shoot('dark');
  await page.goto('about:blank');
  await page.setViewport({ width: 3 * 392 + 2 * 20, height: 722 });
  const style = 'border: 1px solid #8888; border-radius: 10px';
  await page.setContent(`<body style="margin: 0; display: flex; gap: 20px">
    ${pictures.map((png) => `<img style="${style}" src="data:image/png;base64,${png}">`).join('')}`);
  await page.screenshot({ path: out, omitBackground: true });
  await browser.close();
}

main(...process.argv.slice(2));
