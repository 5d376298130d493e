import { AsyncLocalStorage } from 'async_hooks';

const storage = new AsyncLocalStorage();
const log = (message) => console.log(`${storage.getStore() ?? '-'}: ${message}`);
for (const id of [1, 2]) storage.run(id, () => setImmediate(() => log('finish')));
log('outside');
