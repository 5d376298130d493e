// A person's click leaves the stack empty after each listener; click() from a script does not.
// page: <div class="outer"><div class="inner">x</div></div>
// click: inner
const inner = document.querySelector('.inner');
const outer = document.querySelector('.outer');
new MutationObserver(() => console.log('mutate')).observe(outer, { attributes: true });
function onClick(event) {
  console.log('click', event.currentTarget.className, event.isTrusted);
  setTimeout(() => console.log('timeout'), 0);
  Promise.resolve().then(() => console.log('promise'));
  outer.setAttribute('data-random', Math.random());
}
inner.addEventListener('click', onClick);
outer.addEventListener('click', onClick);
inner.click();
console.log('script end');
