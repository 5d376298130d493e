const work = ['a', 'b'];
setTimeout(() => {
  requestIdleCallback(function run() {
    console.log('idle', work.shift());
    if (work.length) requestIdleCallback(run);
  });
}, 0);
