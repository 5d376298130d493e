setTimeout(() => console.log('timer'), 0);
const request = new XMLHttpRequest();
request.onreadystatechange = () => console.log('state', request.readyState);
request.open('GET', 'site/users.json', false);
request.send(null);
console.log('blocked until', request.status, JSON.parse(request.responseText)[1].name);
