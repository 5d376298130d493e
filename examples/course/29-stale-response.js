const { body } = document;
async function search(text) {
  const reply = await fetch('/q/' + text);
  body.textContent = await reply.text();
  console.log(body.textContent);
}
search('1');
setTimeout(() => search('12'), 300);

/* loopscope
title: fetch and the stale response
about: Responses need not come back in the order you asked.
panels: apis promises page
run: --browser
fetch: /q/1 1200ms 200 1
fetch: /q/12 200ms 200 12

@ begin
# Search as you type
Someone types 1 in a search box, and 300 ms later makes it 12. Each time, search asks the server and
shows the answer. The server here is simulated.

@ script: end
fetch has handed the request to the browser, and search is paused at its await. Nothing is blocked, so
the person can go on typing.

@ timeout: end
? Two requests are under way, and the older one is slow. In which order are the lines printed?
[ ] 1, 12
[x] 12, 1
[ ] 12
Each call of search goes on when its own response comes. A newer request neither cancels the older one
nor waits for it.

@ output 12
This is the right answer, and it took two awaits: one for the headers, one for the body. But the first
call of search is still waiting.

@ output 1 #2
# The stale response
The old answer has overwritten the new one. The person asked for 12, and the next paint will show 1.
On a fast network you would hardly ever see this.

@ finish
# To remember
After an await, check that the result is still wanted: number the requests, and drop all but the
latest. Or cancel the old one with an AbortController.
*/
