// A removed subtree is observed until the observer's next turn, even one with nothing to report.
const [list, item, word] = ['ul', 'li', 'b'].map((tag) => document.createElement(tag));
list.append(item);
item.append(word);
new MutationObserver((records) => {
  console.log(records.map((record) => record.target.id).join());
  word.id = 'in the callback';
}).observe(list, { subtree: true, attributes: true });
item.remove();
queueMicrotask(() => (item.id = 'too late'));
setTimeout(() => {
  list.append(item);
  Promise.resolve().then(() => (word.id = 'removed twice'));
  item.remove();
  word.remove();
});
