console.log('first.js sees', document.querySelectorAll('p').length, 'paragraph');
Promise.resolve().then(() => console.log('first.js microtask'));
