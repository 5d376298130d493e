setTimeout(() => console.log('timeout'));
const observer = new MutationObserver(() => console.log('mutated'));
const node = document.createTextNode('');
observer.observe(node, { characterData: true });
node.data = '1';
Promise.resolve().then(() => console.log('promise'));
