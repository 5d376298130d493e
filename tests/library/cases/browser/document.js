// Building and searching a tree, and the mutations that it makes.
const list = document.body.appendChild(document.createElement('ul'));
const describe = (record) => [record.type, record.target.nodeName, record.attributeName, record.oldValue, record.addedNodes.length, record.removedNodes.length].join();
new MutationObserver((records) => records.forEach((record) => console.log(describe(record))))
  .observe(list, { subtree: true, childList: true, attributeOldValue: true, characterDataOldValue: true });
new MutationObserver((records) => console.log('filtered', records.length)).observe(list, { attributeFilter: ['id'] });
console.log(list.querySelectorAll('li').length, list.querySelector('li'));
list.innerHTML = '<li class="a b" data-item-id=1>one &amp; <b>two</b></li><!-- c --><li id=last>3 < 4<br></li>';
const [first, last] = list.children;
console.log(list.innerHTML, list.textContent, first.dataset.itemId, first.nextElementSibling === last, list.childNodes.length);
console.log(document.querySelector('ul > .a.b b').closest('[data-item-id="1"]') === first, last.matches('ul li:last-child'), document.querySelectorAll('b, #last').length);
first.classList.toggle('a');
first.classList.add('c', 'b');
first.firstChild.data = 'changed';
last.dataset.userName = 'x';
list.id = 'list';
list.prepend(last);
last.replaceWith('text', first.cloneNode(true));
console.log(list.outerHTML, document.getElementById('last'), last.isConnected, JSON.stringify({ ...last.dataset }));
const box = document.createElement('div');
box.style.backgroundColor = 'red';
box.style.width = '5px';
box.textContent = '<i>';
console.log(box.outerHTML, box.style.width, box.style.height === '');
try { first.appendChild(list); } catch (error) { console.log(error.name); }
box.innerHTML = '<button onclick="console.log(\'inline\', this.tagName, event.type)">x</button>';
box.firstChild.click();
