// Line breaking and columns, on values from a seeded generator.
const { inspect } = require('util');
let seed = Number(process.env.SEED ?? 1);
const below = (n) => (seed = (seed * 48271) % 2147483647) % n;
const pick = (...choices) => choices[below(choices.length)]();
const list = (most, make) => Array.from({ length: below(most) }, make);
const word = () => 'abcdefghijklmnopqrstuvwxyz'.slice(below(8)).slice(0, 1 + below(1 + below(20)));
const number = () => below(10 ** (1 + below(6))) / pick(() => 1, () => 1, () => -4);
const leaf = () => pick(word, number, number, () => null, () => true, () => word);
class Thing {}
const value = (depth) => depth === 0 ? leaf() : pick(
  leaf,
  () => list(below(8) ? 20 : 130, pick(() => number, () => word, () => leaf)),
  () => list(9, () => value(depth - 1)),
  () => Object.fromEntries(list(5, () => [word(), value(depth - 1)])),
  () => Object.assign(new Thing(), Object.fromEntries(list(4, () => [word(), value(depth - 1)]))),
  () => new Map(list(4, () => [leaf(), value(depth - 1)])),
  () => new Set(list(9, leaf)),
);
for (let i = 0; i < Number(process.env.COUNT ?? 40); i++) {
  const options = pick(() => ({}), () => ({}), () => ({ depth: null }), () => ({ breakLength: 40, sorted: true }), () => ({ compact: below(3), maxArrayLength: 8 }));
  console.log(inspect(value(below(5)), options));
}
