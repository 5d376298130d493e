// A returned thenable is adopted even when nobody keeps the promise that then() gave.
Promise.resolve().then(function first() {
  return { then: () => console.log('adopted after then') };
});
Promise.reject().catch(function second() {
  return { then: () => console.log('adopted after catch') };
});
