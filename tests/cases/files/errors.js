// A failure is the same error object in the callback, promise and synchronous forms.
const fs = require('fs');
const show = (error) => console.log(error.message, JSON.stringify(error));
const attempts = [
  () => fs.readFileSync('no-such-file'),
  () => fs.renameSync('no-such-file', 'nor-this'),
  () => fs.readdirSync('errors.js'),
  () => fs.mkdirSync('errors.js/below', { recursive: true }),
  () => fs.closeSync(987),
  () => fs.readFile('errors.js'),
  () => fs.readFile(undefined, () => {}),
  () => fs.readFile('a\0b', () => {}),
  () => fs.readFile('errors.js', 'utf9', () => {}),
  () => fs.writeFile('never-made', 5, () => {}),
  () => fs.openSync('errors.js', 'z'),
  () => fs.closeSync(-1),
];
for (const attempt of attempts) {
  try {
    attempt();
  } catch (error) {
    console.log(error.code, error.message);
  }
}
console.log(fs.statSync('no-such-file', { throwIfNoEntry: false }), fs.existsSync('no-such-file'));
fs.readFile('no-such-file', async (error, ...rest) => {
  show(error);
  console.log(rest.length);
  await fs.promises.stat('no-such-file').catch(show);
  await fs.promises.readFile(null).catch((error) => console.log(error.code));
  await fs.promises.rm('.').catch((error) => console.log(error.code));
  await fs.promises.readFile('errors.js', { signal: AbortSignal.abort() }).catch((error) => console.log(error.name));
});
