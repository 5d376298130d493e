const { equal } = require('assert');
const { stat } = require('fs/promises');
const { test } = require('node:test');
let cache, loads = 0;
async function get() {
  if (cache) return;
  loads++;
  cache = await stat('.');
}
test('get', async () => {
  get();
  await new Promise((r) =>
    setTimeout(r, 100));
  await get();
  equal(loads, 1);
});

/* loopscope
title: Finding a race in a test
about: A test that nearly always passes, and how to make it fail. Needs Node.
panels: apis
run: --node

@ begin
# A flaky test
This is a real test, on real Node. get should load its value once, and then use the cache. The test
calls it twice, 100 ms apart, and counts the loads.

@ line "cache = await"
get has found the cache empty, but will fill it only after this await. Between the check and the write
there is a gap, in which other code can run.

@ line "new Promise"
? Two things race: the disk and a 100 ms timer. Suppose that the disk takes 150 ms. How many loads
are there?
[ ] 1
[x] 2
The second call would come in the gap, find the cache still empty, and load again. The test would
fail, although not a line has changed.

@ line "equal(loads"
# Making it happen
The disk nearly always wins, so running the test again proves little. loopscope explore holds back one
operation at a time, until the test fails.
[viewer] Press x to try it.

@ finish
# To remember
Look for a check and a write with an await between them. Here the cure is to cache the promise, not
its value: cache ??= stat('.'). That is the end of the course.
*/
