// The generator's grammar of promises: chains, combinators, thenables, async functions and async
// generators. See generate.js for `program` and `place`.
'use strict';

const deeper = (place) => ({ ...place, depth: place.depth + 1 });
const failure = (program) => `new Error('${program.name('reason')}')`;
const failureWeight = (program) => (program.errors === 'none' ? 0 : 1);
const indent = (text) => text.replace(/^/gm, '  ');

function repeat(count, make) {
  return Array.from({ length: count }, make);
}

function constructorName(program) {
  return program.options.subclasses && program.random.chance(0.1)
    ? program.use('Later')
    : 'Promise';
}

/** Anything that can be awaited, returned or resolved with. */
function value(program, place) {
  if (program.exhausted(place)) return program.random.pick(['1', 'Promise.resolve()']);
  switch (program.random.weighted({ plain: 3, promise: 4, thenable: 1 })) {
    case 'plain':
      return '1';
    case 'promise':
      return promise(program, deeper(place));
    default:
      return `{ then: ${settler(program, place, 'thenable')} }`;
  }
}

/** An executor, or the `then` of a thenable. */
function settler(program, place, prefix) {
  const after = (inner) => {
    const fails = failureWeight(program);
    switch (program.random.weighted({ resolve: 6, tick: 1, reject: fails, throw: fails })) {
      case 'resolve':
        return [`resolve(${value(program, inner)});`];
      case 'tick':
        return ['process.nextTick(resolve);'];
      case 'reject':
        return [`reject(${failure(program)});`];
      default:
        return [`throw ${failure(program)};`];
    }
  };
  return program.callback(prefix, place, { params: 'resolve, reject', after });
}

/** How a handler or an async function ends. */
function ending(program, place) {
  switch (program.random.weighted({ nothing: 5, return: 3, throw: failureWeight(program) })) {
    case 'nothing':
      return [];
    case 'return':
      return [`return ${value(program, place)};`];
    default:
      return [`throw ${failure(program)};`];
  }
}

function handler(program, place, prefix) {
  return program.callback(prefix, place, { after: (inner) => ending(program, inner) });
}

function link(program, place) {
  switch (program.random.weighted({ then: 6, both: 1, catch: 2, finally: 2, empty: 1 })) {
    case 'then':
      return `.then(${handler(program, place, 'then')})`;
    case 'both':
      return `.then(${handler(program, place, 'then')}, ${handler(program, place, 'catch')})`;
    case 'catch':
      return `.catch(${handler(program, place, 'catch')})`;
    case 'finally':
      return `.finally(${handler(program, place, 'finally')})`;
    default:
      return '.then()';
  }
}

/** A promise that other callbacks settle, and react to. */
function gate(program) {
  if (program.gates.length === 0 || program.random.chance(0.25)) {
    program.gates.push(program.variable('gate', `${program.use('deferred')}()`));
  }
  return program.random.pick(program.gates);
}

/** `keyword` (await or yield) a few times, each followed by a line of output. */
function suspensions(program, place, keywords) {
  return repeat(program.random.between(1, 3), () => {
    const line = `${program.random.pick(keywords)} ${value(program, place)};`;
    program.budget--;
    return [
      program.random.chance(0.25) ? `try {\n${indent(line)}\n} catch {}` : line,
      `console.log('${program.name('resumed')}');`,
      ...program.statements(place, program.random.between(0, 1)),
    ];
  }).flat();
}

function forAwait(program, place) {
  const body = [`console.log('${program.name('item')}');`];
  if (program.random.chance(0.3)) body.push('break;');
  return `for await (const item of ${iterable(program, place)}) {\n${indent(body.join('\n'))}\n}`;
}

function asyncCall(program, place) {
  const after = (inner) => [
    ...(program.random.chance(0.25)
      ? [forAwait(program, inner)]
      : suspensions(program, inner, ['await'])),
    ...ending(program, inner),
  ];
  return `(${program.callback('async', place, { keyword: 'async function', after })})()`;
}

/** Passes on what another generator yields, in either of the two ways. */
function delegation(program, place) {
  const inner = generatorCall(program, place);
  return program.random.chance(0.6)
    ? `yield* ${inner};`
    : `for await (const item of ${inner}) yield item;`;
}

function generatorCall(program, place) {
  const after = (inner) => [
    ...(!program.exhausted(inner) && program.random.chance(0.4)
      ? [delegation(program, inner)]
      : []),
    ...suspensions(program, inner, ['yield', 'yield', 'yield', 'await']),
    ...ending(program, inner),
  ];
  return `(${program.callback('generator', place, { keyword: 'async function*', after })})()`;
}

function array(program, place) {
  return `[${repeat(program.random.between(1, 3), () => value(program, place)).join(', ')}]`;
}

function iterable(program, place) {
  return program.exhausted(place) || program.random.chance(0.3)
    ? array(program, place)
    : generatorCall(program, place);
}

function source(program, place) {
  const weights = {
    resolved: 5,
    rejected: failureWeight(program),
    executor: 2,
    async: 4,
    combinator: 2,
    gate: 1,
    pause: place.plan.pause ? 2 : 0,
  };
  switch (program.exhausted(place) ? 'resolved' : program.random.weighted(weights)) {
    case 'resolved':
      return `${constructorName(program)}.resolve(${value(program, place)})`;
    case 'rejected':
      return `${constructorName(program)}.reject(${failure(program)})`;
    case 'executor':
      return `new ${constructorName(program)}(${settler(program, place, 'executor')})`;
    case 'async':
      return asyncCall(program, place);
    case 'combinator': {
      const method = program.random.pick(['all', 'allSettled', 'race', 'any']);
      return `${constructorName(program)}.${method}(${array(program, place)})`;
    }
    case 'gate':
      return `${gate(program)}.promise`;
    default:
      return place.plan.pause(program);
  }
}

function links(program, place, count) {
  let text = '';
  for (let i = 0; i < count && !program.exhausted(place); i++) text += link(program, place);
  return text;
}

function promise(program, place) {
  return source(program, place) + links(program, place, program.random.between(0, 1));
}

/** Several requests at once, which an async generator has to queue. */
function generatorRequests(program, place) {
  const generator = program.variable('iterator');
  const methods = { 'next()': 5, 'return(1)': 1 };
  if (program.errors !== 'none') methods[`throw(${failure(program)})`] = 1;
  const request = () =>
    `${generator}.${program.random.weighted(methods)}${links(program, place, 1)};`;
  const first = `${generator} = ${generatorCall(program, place)};`;
  return [first, ...repeat(program.random.between(2, 4), request)].join('\n');
}

function promiseStatement(program, place) {
  switch (
    program.random.weighted({ chain: 8, settle: program.gates.length > 0 ? 3 : 0, requests: 1 })
  ) {
    case 'chain':
      return `${source(program, place)}${links(program, place, program.random.between(1, 3))};`;
    case 'settle':
      return program.errors !== 'none' && program.random.chance(0.3)
        ? `${gate(program)}.reject(${failure(program)});`
        : `${gate(program)}.resolve(${value(program, place)});`;
    default:
      return generatorRequests(program, place);
  }
}

module.exports = { promiseStatement };
