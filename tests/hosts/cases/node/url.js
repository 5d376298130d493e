const url = new URL('https://example.com/search?q=event+loop');
url.searchParams.append('page', 2);
setTimeout(() => console.log(url.href, new URLSearchParams(url.search).get('q')));
