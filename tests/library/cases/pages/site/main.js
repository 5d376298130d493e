import { add } from '/site/math.js';

console.log('main.js', add(2, 3));
