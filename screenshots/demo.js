setTimeout(function timer() { console.log('timer'); }, 800);
setImmediate(function check() { console.log('immediate'); });
Promise.resolve().then(function job() { console.log('promise'); });
process.nextTick(function tick() { console.log('tick'); });
console.log('script');
