import { add } from './math.js';

console.log('main.js', add(2, 3));
