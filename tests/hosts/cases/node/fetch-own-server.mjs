import { createServer } from 'node:http';
import { once } from 'node:events';

const server = createServer((req, res) => res.end(JSON.stringify({ id: 1, title: 'todo' })));
await once(server.listen(0, '127.0.0.1'), 'listening');
const response = await fetch(`http://127.0.0.1:${server.address().port}/todos/1`);
console.log(response.status, await response.json());
server.close();
server.closeAllConnections();
