// Which observers hear, in the same microtask, of a change that an earlier one makes.
function round(name, prepare) {
  const [parent, child, other] = ['p', 'b', 'i'].map((tag) => document.createElement(tag));
  parent.append(child);
  const make = (who, act) =>
    new MutationObserver((records) => {
      console.log(name, who, records.map((each) => each.attributeName ?? each.type).join());
      act?.();
    });
  const earlier = make('earlier');
  make('changer', () => {
    queueMicrotask(() => console.log(name, 'microtask'));
    parent.id = child.title = 'changed';
  }).observe(other, { attributes: true });
  const later = make('later');
  for (const each of [earlier, later]) each.observe(parent, { attributes: true, subtree: true });
  prepare({ parent, child, later });
  other.id = 'go';
}
const rounds = {
  idle() {},
  pending: ({ parent }) => (parent.className = 'a'),
  taken({ parent, later }) {
    parent.className = 'a';
    later.takeRecords();
  },
  removed: ({ child }) => child.remove(),
  renewed({ parent, child, later }) {
    child.remove();
    later.observe(parent, { attributes: true, subtree: true });
  },
  reconnected({ parent, later }) {
    parent.className = 'a';
    later.disconnect();
    later.observe(parent, { attributes: true });
  },
};
Object.entries(rounds).forEach((entry, index) => setTimeout(round, 10 * index, ...entry));
