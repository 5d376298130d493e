const { setTimeout: sleep } = require('timers/promises');

async function ship(order) {
  await sleep(order.ms);
  process.nextTick(function bill() {});
  setImmediate(function notify() {});
  queueMicrotask(function audit() {});
  console.log('shipped', order.item);
}
ship({ item: 'tea', ms: 100 });
ship({ item: 'cups', ms: 300 });
ship({ item: 'kettle', ms: 600 });
setTimeout(function closeShop() {}, 1000);
