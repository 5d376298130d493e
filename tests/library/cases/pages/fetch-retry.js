/* loopscope
fetch: /flaky 20ms fail
fetch: /flaky 20ms 503 busy
fetch: /flaky 20ms 200 not json
*/
async function retry(url, tries) {
  for (let i = 1; i <= tries; i++) {
    try {
      const res = await fetch(url);
      if (!res.ok) throw new Error(`HTTP ${res.status} ${res.statusText}`);
      return res;
    } catch (e) {
      console.log(`try ${i}:`, e.name, e.message);
      await new Promise((r) => setTimeout(r, 10 * 2 ** i));
    }
  }
}
retry('/flaky', 3).then(async (res) => {
  console.log(await res.clone().text());
  await res.json();
}).catch((e) => console.log(e.name));
