'use strict';

/** The events for which elements, the document and the window all have an on… property. */
exports.HANDLED_TYPES = `blur change click dblclick error focus input invalid keydown keypress keyup
  load mousedown mouseup pointerdown pointerup reset resize scroll submit toggle`.split(/\s+/);
