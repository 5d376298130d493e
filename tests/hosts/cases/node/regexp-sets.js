const consonants = /[\p{L}--[aeiou]]/gv;
queueMicrotask(() => console.log('event loop'.match(consonants).join('')));
