// The end of loading, with a listener that is added only in a microtask.
const say = (text) => () => { console.log(text, document.readyState); queueMicrotask(() => console.log('after', text)); };
say('script')();
Promise.resolve().then(() => {
  window.onload = say('load');
  document.addEventListener('DOMContentLoaded', say('document'));
  addEventListener('DOMContentLoaded', say('window'));
  document.onreadystatechange = say('change');
});
