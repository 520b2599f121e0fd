// Every string reaches the page as a text node. Nothing here parses markup.

export const byId = (id) => document.getElementById(id);

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/** `spec` is a tag with any classes, as in 'span.badge'. Absent children are left out. */
export function el(spec, ...children) {
  const [tag, ...classes] = spec.split('.');
  const element = document.createElement(tag);
  element.className = classes.join(' ');
  element.append(...present(children));
  return element;
}

export const show = (target, ...children) => target.replaceChildren(...present(children));

/** Like `show`, but not while somebody is selecting text there. */
export function refresh(target, ...children) {
  const selection = getSelection();
  if (selection.isCollapsed || !target.contains(selection.anchorNode)) show(target, children);
}

export const badge = (state) => el(`span.badge.${state}`, state);
export const problem = (message) => el('p.problem', message);
export const number = (value) => value.toLocaleString('en');

/** A list of [label, ...content] rows. */
export const facts = (...rows) =>
  el('dl', rows.filter(Boolean).map(([label, ...content]) => [el('dt', label), el('dd', content)]));

/** Users' text, with what would not print spelt out. */
export const code = (text) =>
  el('code', text.replace(/[\p{Cc}\p{Cf}]/gu, (unseen) => `\\u{${unseen.codePointAt(0).toString(16)}}`));

export function duration(millis) {
  const size = Math.abs(millis);
  if (size < 1000) return `${+millis.toFixed(size < 10 ? 1 : 0)} ms`;
  return size < 120_000 ? `${+(millis / 1000).toFixed(1)} s` : `${Math.round(millis / 60_000)} min`;
}

export const clock = (time) => `${new Date(time).toISOString().slice(11, 19)} UTC`;

export function targets({ tags = [], keys = [], caches = [], everything = false }, limit = 6) {
  if (everything) return 'everything in the namespace';
  const shown = [
    ...tags.slice(0, limit).map(code),
    ...keys.slice(0, limit).map(({ cache, key }) => ['key ', code(key), 'of ', code(cache)]),
    ...caches.slice(0, limit).map((cache) => ['all of ', code(cache)]),
  ].slice(0, limit);
  const more = tags.length + keys.length + caches.length - shown.length;
  return [shown, more > 0 && `and ${number(more)} more`];
}
