// Properties of the DOM that the model lacks. Read as undefined, they would give a wrong result with
// no error, so each is refused by name. The methods that it lacks are in core/missing.js.
'use strict';

const { unsupported } = require('../core/unsupported');

const CONTROL = 'form labels validationMessage validity willValidate';
const TEXT = `${CONTROL} defaultValue maxLength= minLength= readOnly= selectionEnd selectionStart`;
const MEDIA = 'currentTime= duration ended muted= paused playbackRate= readyState volume=';

/**
 * By tag. One that ends in "=" changes nothing that the model has, so a script may set it and then
 * read it back.
 * @type {Record<string, string>}
 */
const REFUSED = {
  '*': `attributes contentEditable= draggable= isContentEditable offsetParent outerText role=
    shadowRoot tabIndex=`,
  '#document': `all cookie currentScript defaultView fonts forms images links location referrer
    scripts scrollingElement styleSheets`,
  a: 'hash host hostname origin pathname protocol search target= text',
  audio: MEDIA,
  button: CONTROL,
  canvas: 'height= width=',
  form: 'action= length method=',
  iframe: 'contentDocument contentWindow srcdoc',
  img: 'alt= complete height= naturalHeight naturalWidth width=',
  input: `${TEXT} defaultChecked files indeterminate= max= min= pattern= step= valueAsDate
    valueAsNumber`,
  label: 'control htmlFor',
  option: 'index label selected text',
  progress: 'max= position',
  select: `${CONTROL} length multiple options selectedIndex selectedOptions`,
  table: 'caption rows tBodies tFoot tHead',
  tbody: 'rows',
  td: 'cellIndex colSpan= rowSpan=',
  textarea: `${TEXT} cols= rows= textLength`,
  tr: 'cells rowIndex',
  video: `${MEDIA} videoHeight videoWidth`,
};

/** @param {any} node @param {string} entry */
const isListed = ({ localName, nodeName }, entry) =>
  `${localName ? REFUSED['*'] : ''} ${REFUSED[localName ?? nodeName]}`.split(/\s+/).includes(entry);

/** @param {any} node @param {string} name */
const refusal = (node, name) => unsupported(`${node.localName ?? 'document'}.${name}`);

/**
 * On a node of another tag, each name is free for the script's own use.
 * @param {object} prototype that of every node
 */
function refuseProperties(prototype) {
  for (const name of new Set(
    Object.values(REFUSED)
      .join(' ')
      .split(/[\s=]+/)
      .filter(Boolean),
  )) {
    Object.defineProperty(prototype, name, {
      get() {
        if (isListed(this, name) || isListed(this, `${name}=`)) throw refusal(this, name);
        return undefined;
      },
      set(value) {
        if (isListed(this, name)) throw refusal(this, name);
        const own = { value, writable: true, enumerable: true, configurable: true };
        Object.defineProperty(this, name, own);
      },
      configurable: true,
    });
  }
}

module.exports = { refuseProperties };
