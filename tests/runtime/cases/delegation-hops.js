// A value takes no microtask of its own through yield*, and one through the code that looks like it.
let hops = 0;
let isOver = false;
(function count() { hops++; if (!isOver) queueMicrotask(count); })();
async function* inner() { yield 1; yield {}; }
async function* delegating() { yield* inner(); }
async function* nested() { yield* delegating(); yield* [2]; }
async function* looping() { for await (const item of inner()) yield item; }
async function* stepping() {
  const iterator = inner();
  for (let step; !(step = await iterator.next()).done; ) yield step.value;
  const { next } = iterator;
  const last = await next.call(iterator);
  yield last.value;
}
(async () => {
  for (const generator of [delegating, nested, looping, stepping])
    for await (const item of generator()) console.log(generator.name, item, hops);
  isOver = true;
})();
