exports.named = 'passed on';
