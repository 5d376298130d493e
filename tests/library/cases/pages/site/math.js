console.log('math.js runs once');
export const add = (a, b) => a + b;
