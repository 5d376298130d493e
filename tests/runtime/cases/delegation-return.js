// A waiting return() awaits its value, even one equal to the value that yield* has just passed on.
let hops = 0;
let isOver = false;
(function count() { hops++; if (!isOver) queueMicrotask(count); })();
async function* inner(value) { yield value; yield value; }
async function* delegating(value) { yield* inner(value); }
async function* nested(value) { yield* delegating(value); }
(async () => {
  for (const generator of [delegating, nested])
    for (const [yielded, returned] of [[1, 2], [1, 1], [undefined, undefined]]) {
      const iterator = generator(yielded);
      iterator.next();
      console.log(generator.name, await iterator.return(returned), hops);
    }
  isOver = true;
})();
