var http = require('http');

var server = http.createServer(function (req, res) {
  console.log(req.method, req.url);
  res.writeHead(200, { 'Content-Type': 'text/plain' });
  res.end('Hello World');
}).listen(0, '127.0.0.1', function () {
  http.get({ host: '127.0.0.1', port: server.address().port, path: '/hi', agent: false }, function (res) {
    var body = '';
    res.on('data', function (d) { body += d; });
    res.on('end', function () { console.log(res.statusCode, body); server.close(); });
  });
});
