console.log('start');
requestAnimationFrame(() => {
  console.log('frame');
  Promise.resolve().then(() => console.log('microtask in frame'));
  requestAnimationFrame(() => console.log('next frame'));
});
Promise.resolve().then(() => console.log('promise'));
