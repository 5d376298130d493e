// An error in an async function's parameters rejects its promise at once, and is never thrown.
const functions = [async ({ id }) => id, async function ([first]) {}, { async method(a, { b }) {} }.method];
for (const call of functions) call().catch((error) => console.log(error.name));
queueMicrotask(() => console.log('microtask'));
(async ({ id }) => id)({ get id() { throw 5; } }).catch(console.log);
try { (async function* ({ id }) {})(); } catch (error) { console.log('a generator throws', error.name); }
