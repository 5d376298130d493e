console.log(localStorage.getItem('visits'), localStorage.visits);
localStorage.setItem('visits', 1);
console.log(localStorage.getItem('visits') + 1, localStorage.length, localStorage.key(0), sessionStorage.length);
localStorage.user = { name: 'Ada' };
console.log(localStorage.user, Object.keys(localStorage).sort().join());
delete localStorage.user;
localStorage.removeItem('visits');
console.log(localStorage.length, 'user' in localStorage);
