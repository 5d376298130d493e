// The microtasks that import() takes for a tree of modules, one that awaits, and two that fail.
['tree-top.mjs', 'pauses.mjs', 'fails-at-once.mjs', 'absent.mjs'].forEach((name) => {
  setImmediate(() => {
    globalThis.hops = 0;
    const tell = (outcome) => () => console.log(name, outcome, globalThis.hops);
    import(`./lib/${name}`).then(tell('loaded'), tell('failed'));
    (function count() { if (++globalThis.hops < 40) queueMicrotask(count); })();
  });
});
