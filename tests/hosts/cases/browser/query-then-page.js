const url = new URL('https://api.example/search');
url.search = new URLSearchParams({ q: 'event loop', page: 2 });
setTimeout(() => {
  document.title = url.href;
  console.log(document.title);
}, 10);
