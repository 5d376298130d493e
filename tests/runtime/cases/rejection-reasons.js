// Putting a reason into words runs none of its code.
process.on('uncaughtException', (error) => console.log(error.message.split('reason ').at(-1)));

class Guarded {
  get toString() {
    throw new Error('a getter ran');
  }
}
class Tagged {
  get [Symbol.toStringTag]() {
    throw new Error('a getter ran');
  }
  toString() {}
}
const trapped = new Proxy(
  {},
  {
    get() {
      throw new Error('a trap ran');
    },
  },
);
const reasons = [new Guarded(), new Tagged(), trapped, Object.create(null), [], new Set(), /a/];
for (const reason of reasons) Promise.reject(reason);
