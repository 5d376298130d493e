/* loopscope
fetch: /data 50ms 200 {"answer": 42}
fetch: /slow 900ms 200 {}
*/
var xhr = new XMLHttpRequest();
xhr.onreadystatechange = function () {
  console.log('state', this.readyState, this.status);
  if (this.readyState === XMLHttpRequest.DONE) Promise.resolve().then(() => console.log('microtask'));
};
xhr.onload = function () { console.log('load', JSON.parse(xhr.responseText).answer); };
xhr.onloadend = function () {
  var late = new XMLHttpRequest();
  late.open('GET', '/slow');
  late.timeout = 30;
  late.ontimeout = function () {
    console.log('timeout', late.readyState, late.status);
    late.open('GET', '/slow');
    late.onabort = () => console.log('abort', late.readyState);
    late.send();
    late.abort();
    console.log('after abort', late.readyState);
  };
  late.send();
};
xhr.open('GET', '/data', true);
xhr.send();
console.log('sent');
