/**
 * A same-origin parent or opener can patch a new window's built-ins before its document starts. There
 * this adds an empty frame, from which the page's runtime takes untouched ones. The runtime removes it.
 */
function mayBeTampered(): boolean {
  if (window !== window.top) return window.frameElement !== null;
  // An opener can erase `opener`, but not that this document replaced the window's first, empty one.
  return window.opener !== null || (history.length === 1 && navigation.activation?.navigationType === 'replace');
}

if (mayBeTampered()) {
  // See `createUnnoticed`.
  const maker = document.contentType === 'text/html' ? document : (document.cloneNode() as Document);
  const frame = document.documentElement.appendChild(maker.createElementNS('http://www.w3.org/1999/xhtml', 'iframe'));
  // Where the page may run no script at all, neither may the runtime.
  document.addEventListener('DOMContentLoaded', () => frame.remove());
}
