const double = (n) => n * 2;
const slow = (n) =>
  new Promise((resolve) => {
    setTimeout(resolve, 500, n + 1);
  });
function show(n) { console.log(n); }
function last(n) { console.log(n); }
Promise.resolve(5)
  .then(double).then(slow)
  .then(show).then(last);

/* loopscope
title: Chains
about: Each .then() makes a new promise, out of what its callback returns.
panels: apis microtasks promises

@ begin
# A promise for each link
.then() returns a new promise, which stands for the result of its callback. That is why you can call
.then() again on it, and make a chain.

@ script: end
The whole chain is built, and none of it has run. Only double is queued. Each of the others waits on
the promise of the link before it.

@ double: end
double returned 10. That fulfilled its promise, then(double), and so the next link is queued.

@ slow: end
# Returning a promise
? slow returned a promise, which will get n + 1 in 500 ms. What is printed next?
[ ] 10
[x] 11
[ ] Promise { <pending> }
When a callback returns a promise, its link follows that promise. The chain waits, and show gets the
value, never the promise.

@ show: end
? show has printed 11, and it has no return. What is printed next?
[ ] 11
[x] undefined
A link passes on only what its callback returns. This is the usual bug in a chain: leave out a return,
and the next link gets undefined and waits for nothing.

@ finish
# To remember
Return a value, and the next link gets it. Return a promise, and the next link waits for it. Return
nothing, and it gets undefined.
*/
