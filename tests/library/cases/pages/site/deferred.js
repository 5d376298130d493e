console.log('deferred.js', document.readyState, document.querySelectorAll('p').length);
