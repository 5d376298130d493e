const timer = setInterval(() => {}, 1000);
console.log(process.getActiveResourcesInfo().includes('Timeout'));
clearInterval(timer);
