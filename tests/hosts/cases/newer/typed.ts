interface User { id: number; name: string }

const sleep = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

async function load<T>(value: T): Promise<T> {
  await sleep(1);
  return value;
}
load<User>({ id: 1, name: 'Ada' }).then((user) => console.log(user.name));
console.log('loading' as string);
