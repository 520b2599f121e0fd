import { call } from './api.js';
import { byId, clock, code, el, problem, refresh, targets } from './dom.js';

const ROWS = 8;

function tick(times) {
  const [state, mark] = times?.purged ? ['purged', '✓✓'] : times?.applied ? ['applied', '✓'] : ['late', 'not yet'];
  return Object.assign(el(`td.tick.${state}`, mark), { title: times?.applied ? `applied at ${times.applied}` : '' });
}

function table(events) {
  const regions = [...new Set(events.flatMap((event) => Object.keys(event.regions)))].sort();
  return el('table',
    el('tr', ['Time', 'Targets', 'Source', 'Reason', ...regions].map((title) => el('th', title))),
    events.map((event) => el('tr',
      el('td', clock(event.time)),
      el('td', targets(event.targets), event.problem && el('span.problem', event.problem)),
      el('td', event.source && code(event.source)),
      el('td', event.reason),
      regions.map((region) => tick(event.regions[region])))));
}

export async function showEvents(path) {
  const tag = byId('filter-tag').value.trim();
  try {
    const { events } = await call(`${path}/events`, { limit: ROWS, ...(tag && { tag }) });
    refresh(byId('events'), events.length > 0 ? table(events) : el('p.faint', 'The ledger has no such events.'));
  } catch (failure) {
    refresh(byId('events'), problem(failure.message));
  }
}
