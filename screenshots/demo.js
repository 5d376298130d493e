const wait = (ms) => new Promise((go) => setTimeout(go, ms));
async function cook(dish, ms) {
  await wait(ms);
  console.log(dish);
}
Promise.all([
  cook('tea', 300), cook('bun', 200), cook('egg', 100),
]).then(() => console.log('breakfast'));

/* loopscope
title: Three things at once, on one thread
*/
