// What the abort APIs refuse, and how their objects print.
const { aborted, inspect } = require('node:util');

const controller = new AbortController();
const attempts = [
  () => AbortSignal.any(),
  () => AbortSignal.any(7),
  () => AbortSignal.any(''),
  () => AbortSignal.any(controller.signal),
  () => Object.create(AbortSignal.prototype).aborted,
];
for (const attempt of attempts) {
  try {
    console.log(attempt());
  } catch (error) {
    console.log(error.name, error.code);
  }
}
console.log(`${controller}`, controller, [controller]);
for (const depth of [1, null]) console.log(inspect(controller, { depth }));
aborted(controller.signal).catch((error) => console.log(error.message));
