Promise.resolve().then(() => {
  console.log('promise');
  window.addEventListener('message', (e) => console.log('message', e.data));
  window.postMessage('hi', '*');
});
