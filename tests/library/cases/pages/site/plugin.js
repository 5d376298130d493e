function greet(name) {
  return `Hello, ${name}`;
}
console.log('plugin.js');
