const { log } = console;
function check() {
  throw new Error('E');
}
const save = () => log('A');
const recover = () => 'B';
const show = (value) => log(value);
Promise.resolve()
  .then(check)
  .then(save)
  .catch(recover)
  .then(show);

/* loopscope
title: Rejection
about: An error travels down the chain until a .catch() takes it.
panels: microtasks promises

@ begin
# When a link fails
A promise can settle in two ways: fulfilled with a value, or rejected with a reason, which is usually
an Error. .catch() adds a link for the second case.

@ check: start
? check is about to throw, which will reject its promise. What is printed next?
[ ] A
[ ] Error: E
[x] B
Nothing crashes. The rejection passes save by, and reaches recover. Watch it go down the chain, one
link at a time.

@ recover: enqueue
save was skipped: its link took a microtask only to pass the same error on. Now the rejection has come
to a link that has a callback for it.

@ recover: end
# Back on track
recover returned a value, so its promise is fulfilled, and the chain goes on as if all were well. To
keep it failed, a .catch() callback must throw again.

@ finish
# To remember
A throw in a chain becomes a rejection. It skips each .then() callback up to the next .catch(), which
covers all the links before it and none after.
*/
