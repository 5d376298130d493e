// A throwing 'uncaughtException' listener ends the process with 7, and with no 'exit' event.
process.on('exit', () => console.log('never'));
process.on('uncaughtExceptionMonitor', (error, origin) => console.log('monitor', error.code, origin));
process.on('uncaughtException', () => { throw new Error('again'); });
Promise.reject('not an error');
