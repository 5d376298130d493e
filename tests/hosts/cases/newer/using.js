const open = (name) => ({ async [Symbol.asyncDispose]() { console.log('close', name); } });

async function main() {
  await using db = open('db');
  using lock = { [Symbol.dispose]: () => console.log('unlock') };
  console.log('working');
}
main().then(() => console.log('done'));
console.log('sync');
