// Puts an error that nothing caught into words, and into the trace.
'use strict';

const hints = require('../core/hints');
const { binding, write } = require('../core/native');
const { excerpt, isLoadFailure, syntaxProblem, withRealNames } = require('../core/source');
const { hosts } = require('../core/unsupported');

/** @import { ErrorReason, Site, Tasks } from '../core/bindings' */

const tasks = /** @type {Tasks} */ (binding('tasks'));

/** The errors that have had their hint. @type {WeakSet<Error>} */
const told = new WeakSet();

/** @param {unknown} error */
function describe(error) {
  if (typeof error === 'string') return error;
  try {
    return require('./inspect/inspect').inspect(error, { customInspect: false });
  } catch {
    return '[an error that cannot be shown]';
  }
}

/**
 * At the end of a `finally` the engine throws again, from a line that has no `throw`.
 * @param {unknown} error
 * @param {Site | undefined} thrownAt
 */
function siteToBlame(error, thrownAt) {
  const isWritten = thrownAt && /\bthrow\b/.test(excerpt(thrownAt).lines);
  return isWritten ? thrownAt : (tasks.errorSite(error) ?? thrownAt);
}

/**
 * @param {unknown} error
 * @param {ErrorReason} reason
 * @param {boolean} caught whether a listener absorbs it
 * @param {Site} [thrownAt] where it was thrown, if not where it was made
 */
exports.report = function (error, reason, caught, thrownAt) {
  const site = siteToBlame(error, thrownAt);
  const syntax = syntaxProblem(error);
  const hint = hints.hintFor(error);
  const place = syntax?.site ?? site;
  if (hint) hosts.reportLack(hint.lack.host ?? '', hint.lack, place, caught);
  if (hint?.line) {
    if (!caught) told.add(/** @type {Error} */ (error));
    const prefix = place ? `${excerpt(place).where}: ` : '';
    tasks.reportError(`${prefix}${hint.line}\n`, 'unsupported', place, caught);
  } else if (syntax) {
    const { where, lines } = excerpt(syntax.site);
    const text = `${where}:${syntax.site.column}: ${syntax.message}\n${lines}`;
    tasks.reportError(text, reason, syntax.site, caught, isLoadFailure(error));
  } else {
    const source = site && excerpt(site);
    const heading = source ? `${source.where}\n${source.lines}\n` : '';
    tasks.reportError(
      `${heading}${withRealNames(describe(error))}\n${hint?.note ?? hints.noteFor(error)}`,
      reason,
      site,
      caught,
      isLoadFailure(error),
    );
  }
};

/**
 * A script that catches the error for something missing has not run as it would in earnest.
 * @param {Error[]} errors that may be such
 */
exports.tellOfCaught = function (errors) {
  for (const error of errors) {
    const hint = told.has(error) ? undefined : hints.hintFor(error);
    if (!hint?.line) continue;
    const site = tasks.errorSite(error);
    hosts.reportLack(hint.lack.host ?? '', hint.lack, site, true);
    write(2, `${site ? `${excerpt(site).where}: ` : ''}the script caught this: ${hint.line}\n`);
    return;
  }
};
