const assert = require('node:assert');
const { readFile } = require('node:fs/promises');
const { test } = require('node:test');

let settings;
let loads = 0;
async function getSettings() {
  settings ??= await load();
  return settings;
}
function load() {
  loads++;
  return readFile(__filename, 'utf8');
}

test('loads the settings once', async () => {
  const later = new Promise((resolve) => setTimeout(resolve, 100));
  await Promise.all([getSettings(), later.then(getSettings)]);
  assert.equal(loads, 1);
});
