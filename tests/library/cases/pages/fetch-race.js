/* loopscope
fetch: /slow 900ms 200 "slow"
fetch: /fast 50ms 200 "fast"
fetch: /gone 50ms 404 {}
*/
const get = (url, options) => fetch(url, options).then((r) => r.ok ? r.json() : Promise.reject(r.status));
(async () => {
  console.log(await Promise.race([get('/slow'), get('/fast')]));
  const results = await Promise.allSettled([get('/fast'), get('/gone'), get('/slow', { signal: AbortSignal.timeout(400) })]);
  for (const { status, value, reason } of results) console.log(status, value ?? reason.name ?? reason);
})();
