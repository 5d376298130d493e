function makeCart() {
  const cart = { items: 0 };
  return cart;
}
const mine = makeCart();
const yours = mine;
yours.items = 2;
console.log(mine.items);

/* loopscope
title: The heap
about: Frames come and go. Objects live on somewhere else.
panels: stack heap

@ begin
# Where objects live
A frame holds a function's variables, and is gone when the function returns. Objects are kept in
another place, the heap. The Variables panel shows both.

@ script: line "return cart"
The variable cart belongs to this frame, but it only points to the object. The object itself is
on the heap, where the panel calls it #1.

@ script: line "yours.items"
? The frame of makeCart is gone, but its object is not. What is printed next?
[ ] 0
[ ] undefined
[x] 2
Assigning copies the pointer and not the object: mine and yours point to one and the same cart.

@ finish
# To remember
An object lives for as long as something points to it. Functions are objects too, which is how a
function can be put aside now and called later. That is the next lesson.
*/
