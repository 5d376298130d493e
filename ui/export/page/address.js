// The address names the step: #12, or #12.2 for its second note.
import { stops } from './story.js';

/** Browsers allow a page only so many changes of address: Safari, 100 in 30 seconds. */
const PAUSE_MS = 400;

/** @type {{hash: string, isNew: boolean} | undefined} */
let unwritten;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let writeTimer;

/** @param {import('./story.js').Stop} stop */
export const hashOf = ({ number, nth }) => (nth ? `#${number}.${nth + 1}` : `#${number}`);

function flush() {
  clearTimeout(writeTimer);
  writeTimer = undefined;
  if (!unwritten) return;
  const { hash, isNew } = unwritten;
  try {
    if (location.hash !== hash) history[isNew ? 'pushState' : 'replaceState'](null, '', hash);
  } catch {
    // Some browsers refuse by throwing, and others in silence.
  }
  if (location.hash === hash) unwritten = undefined;
  else writeTimer = setTimeout(flush, PAUSE_MS);
}

/**
 * @param {import('./story.js').Stop} stop
 * @param {'new' | 'same' | 'passing'} entry in the history. Back undoes a whole play or drag, whose
 *   passing steps are written only now and then.
 */
export function writeAddress(stop, entry) {
  if (entry === 'new') flush();
  unwritten = { hash: hashOf(stop), isNew: entry === 'new' || Boolean(unwritten?.isNew) };
  if (entry === 'passing') writeTimer ??= setTimeout(flush, PAUSE_MS);
  else flush();
}

/** The nearest stop to the address, and the step that it asks for if there is no such step. */
export function readAddress() {
  unwritten = undefined;
  const [, step, note = '1'] = /^#(-?\d+)(?:\.(\d+))?$/.exec(location.hash) ?? [];
  if (step === undefined) return { index: 0 };
  const first = stops.findIndex(({ number }) => number === Number(step));
  if (first < 0)
    return { index: Number(step) < stops[0].number ? 0 : stops.length - 1, missing: step };
  const index = first + Number(note) - 1;
  return { index: stops[index]?.number === Number(step) ? index : first };
}
