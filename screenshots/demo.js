setTimeout(function timer() {
  console.log('timer');
}, 800);
setImmediate(function immediate() {
  console.log('immediate');
});
Promise.resolve().then(function reaction() {
  console.log('promise');
});
console.log('script');
