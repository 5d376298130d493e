console.log('body', globalThis.hops);
