/* loopscope
fetch: /todos/1 300ms 200 {"id": 1, "title": "Buy milk"}
*/
console.log('Start');
setTimeout(function cbT() { console.log('CB SetTimeout'); }, 1000);
fetch('/todos/1').then(function cbF(response) {
  console.log('CB fetch', response.statusText, response.headers.get('Content-Type'));
  const body = response.json();
  Promise.resolve().then(() => console.log('a microtask comes before the body'));
  response.text().catch((e) => console.log(e.name));
  return body;
}).then((todo) => console.log(todo.title));
Promise.resolve().then(() => console.log('promise'));
console.log('End');
