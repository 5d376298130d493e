// The built-ins that older engines lack.
const list = [3, 1, 2];
console.log(list.findLast((n) => n < 3), list.findLastIndex((n) => n > 5), list.toSorted(), list.toReversed(), list.toSpliced(1, 1, 'a'), list.with(-1, 0), list);
console.log(Int8Array.of(10, 9).toSorted(), Object.groupBy(list, (n) => n % 2), Map.groupBy(list, (n) => n > 1));
for (const key in list) console.log(key);
const [a, b] = [new Set([1, 2, 3]), new Set([3, 2])];
for (const name of ['union', 'intersection', 'difference', 'symmetricDifference', 'isSubsetOf', 'isSupersetOf', 'isDisjointFrom']) console.log(name, a[name](b), b[name](a));
function* naturals() { try { for (let n = 0; ; n++) yield n; } finally { console.log('closed'); } }
console.log(naturals().drop(1).filter((n) => n % 2).map((n, i) => n * i).flatMap((n) => [n, n]).take(5).toArray());
console.log(naturals().find((n) => n > 2), naturals().some((n) => n), naturals().every((n) => n), list.values().reduce((x, y) => x + y), list.values().map(String));
console.log(Iterator.from({ next: () => ({ value: 1 }) }).take(2).toArray(), list.values() instanceof Iterator);
console.log('a\ud800'.isWellFormed(), 'a\ud800😀'.toWellFormed(), RegExp.escape('1 a.b-c_d\n'), Error.isError(new TypeError()), Error.isError({}));
for (const f of [() => list.with(3, 0), () => naturals().take(-1), () => a.union([1]), () => list.findLast()]) try { f(); } catch (error) { console.log(error.name); }
const stack = new DisposableStack();
stack.use({ [Symbol.dispose]() { throw 'first'; } });
stack.adopt('second', (value) => { throw value; });
try { stack.dispose(); } catch (error) { console.log(error.name, error.error, error.suppressed, stack.disposed); }
