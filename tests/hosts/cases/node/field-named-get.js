class A {
  get
  *b() { yield 1 }
}
console.log(Object.keys(new A()), [...new A().b()]);
