const show = (url) => console.log(url.href, url.origin, url.host, url.port, url.pathname, url.search, url.hash);
for (const text of ['https://a.example', 'HTTP://A.Example:80/x/../y/./z?q=a b&r=é#top é', 'http://localhost:3000/a b/ü/..',
  'https://a.example:443?x', 'http://127.0.0.1:8080/a//b/.', "https://a.example/{x}?'\"<>#`"])
  show(new URL(text));
for (const text of ['', 'c', './c/', '../../../c', '/c?d', '?d', '#e', '//b.example/c'])
  show(new URL(text, 'https://a.example/a/b?x=1#y'));
try { new URL('/relative'); } catch (error) { console.log(error.name, error.message); }

const url = new URL('https://a.example/search?page=1&tag=a&tag=b');
url.searchParams.set('q', 'café & 🍰~*');
url.searchParams.set('tag', 'c');
url.searchParams.delete('page');
show(url);
url.search = 'a=1+2&b=%E2%82%AC%zz&c&=d&e=f=g&bad=%ff';
console.log(JSON.stringify([...url.searchParams]), JSON.stringify(url));
url.pathname = 'other?path';
url.hash = 'h';
for (const key of [...url.searchParams.keys()]) url.searchParams.delete(key);
show(url);

const params = new URLSearchParams({ b: 2, a: null });
params.append('b', 1);
params.sort();
console.log(`${params}`, params.size, params.has('b', '1'), params.has('b', 3), params.getAll('b').join(), params.get('z'));
console.log(`${new URLSearchParams([['x', 'y z']])}`, `${new URLSearchParams(params)}`, `${new URLSearchParams('?k=v')}`);
