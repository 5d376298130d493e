setTimeout(function onTimer() {
  console.log('timer');
}, 500);
setImmediate(function onCheck() {
  console.log('immediate');
});
Promise.resolve().then(function onThen() {
  console.log('promise');
});
process.nextTick(function onTick() {
  console.log('tick');
});

/* loopscope
title: Which line is printed first?
*/
