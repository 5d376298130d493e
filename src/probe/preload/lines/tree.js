// What both passes over a syntax tree need to know of its shape, which is ESTree's.
'use strict';

/** @typedef {any} Node */

/** @type {(node: Node, visit: (child: Node, parent: Node) => void) => void} in the order of the text */
function forEachChild(node, visit) {
  for (const key in node) {
    const value = node[key];
    if (typeof value !== 'object' || value === null) continue;
    if (value.type) visit(value, node);
    else if (value.length) for (const item of value) if (item) visit(item, node);
  }
}

/** @param {Node} node */
const isFunction = ({ type }) =>
  type === 'ArrowFunctionExpression' ||
  type === 'FunctionExpression' ||
  type === 'FunctionDeclaration';

/** @type {(node: Node) => Node} */
const withoutParentheses = (node) =>
  node.type === 'ParenthesizedExpression' ? withoutParentheses(node.expression) : node;

/** @type {(pattern: Node) => string[]} the names that it declares */
function namesIn(pattern) {
  switch (pattern?.type) {
    case 'Identifier':
      return [pattern.name];
    case 'ObjectPattern':
      return pattern.properties.flatMap(namesIn);
    case 'ArrayPattern':
      return pattern.elements.flatMap(namesIn);
    case undefined:
      return [];
    default:
      return namesIn(pattern.value ?? pattern.left ?? pattern.argument);
  }
}

module.exports = { forEachChild, isFunction, namesIn, withoutParentheses };
