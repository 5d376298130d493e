// Rejections are reported as a batch, with no drain between them.
process.on('unhandledRejection', (reason, promise) => {
  console.log('unhandled', reason);
  process.nextTick(console.log, 'tick', reason);
  if (reason === 1) for (const each of [promise, second]) each.catch(() => {});
});
process.on('rejectionHandled', (promise) => console.log('handled', promise));
Promise.reject(1);
const second = Promise.reject(2);
