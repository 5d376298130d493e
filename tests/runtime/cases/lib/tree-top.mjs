import './tree-middle.mjs';
