const fs = require('fs')

console.log('start')
setTimeout(() => {
  const stream = fs.createReadStream(__filename, { start: 0, end: 7, encoding: 'utf8' })
  stream.on('open', () => console.log('open'))
  stream.on('data', chunk => console.log(chunk))
  stream.on('close', () => console.log('close'))
}, 10)
