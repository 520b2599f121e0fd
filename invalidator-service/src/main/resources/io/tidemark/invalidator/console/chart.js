import { duration, el, show } from './dom.js';

const [WIDTH, HEIGHT, LEFT, TOP, BOTTOM] = [580, 130, 52, 8, 112];
const SPAN_MILLIS = 60_000;
const GAP_MILLIS = 4000;
const COLOURS = 6;

function svg(tag, attributes, ...children) {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, value));
  element.append(...children);
  return element;
}

/** The next of 1, 2, 5, 10 and so on. */
function roundUp(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return [1, 2, 5, 10].map((step) => step * power).find((round) => round >= value);
}

/** The last minute of some durations, with a line for each region. */
export class Chart {
  #series = new Map();
  #target;

  constructor(target) {
    this.#target = target;
  }

  /** Takes [name, milliseconds] pairs, and leaves a gap for a value that is null. */
  add(samples) {
    const now = performance.now();
    for (const [name, value] of samples) {
      const points = this.#series.get(name) ?? [];
      this.#series.set(name, value === null ? points : [...points, { time: now, value }]);
    }
    for (const [name, points] of this.#series) {
      this.#series.set(name, points.filter(({ time }) => now - time <= SPAN_MILLIS));
    }
    this.#draw(now);
  }

  #draw(now) {
    const series = [...this.#series];
    const top = roundUp(Math.max(1, ...series.flatMap(([, points]) => points.map(({ value }) => value))));
    const x = (time) => WIDTH - 2 - ((now - time) / SPAN_MILLIS) * (WIDTH - 2 - LEFT);
    const y = (value) => BOTTOM - (value / top) * (BOTTOM - TOP);
    const grid = [0, top / 2, top].flatMap((value) => [
      svg('line', { x1: LEFT, x2: WIDTH, y1: y(value), y2: y(value) }),
      svg('text', { x: LEFT - 6, y: y(value) + 4, 'text-anchor': 'end' }, duration(value)),
    ]);
    const path = (points) => points.map(({ time, value }, i) =>
      `${i > 0 && time - points[i - 1].time < GAP_MILLIS ? 'L' : 'M'}${x(time)} ${y(value)}h0`).join('');
    const latest = (points) =>
      points.length > 0 && now - points.at(-1).time < GAP_MILLIS ? duration(points.at(-1).value) : 'no data';

    show(this.#target,
      svg('svg', { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, 'aria-hidden': true }, ...grid,
        svg('text', { x: LEFT, y: HEIGHT - 3 }, 'a minute ago'),
        svg('text', { x: WIDTH, y: HEIGHT - 3, 'text-anchor': 'end' }, 'now'),
        ...series.map(([, points], i) => svg('path', { class: `series-${i % COLOURS}`, d: path(points) }))),
      el('div.legend', series.map(([name, points], i) =>
        el(`span.series-${i % COLOURS}`, `● ${name} ${latest(points)}`))));
  }
}
