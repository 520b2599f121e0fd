import { call } from './api.js';
import { badge, byId, clock, code, duration, el, facts, number, problem, show, targets } from './dom.js';

const origin = (event) => [event?.source && ['from ', code(event.source)], event?.reason && `(${event.reason})`];

const finding = ({ name, state, summary, entry, killedBy, laggingInstances }, named) => [
  el('p', badge(state), ' ', named && code(name), summary),
  facts(
    entry && ['Tags', entry.tags.length > 0 ? entry.tags.map(code) : 'none'],
    entry && Object.keys(entry.builtFrom).length > 0 && ['Built from', targets(entry.builtFrom)],
    entry && ['Age', `${duration(entry.ageMillis)}, expires in ${duration(entry.ttlMillis)}, ${number(entry.bytes)} bytes`],
    killedBy && ['Killed by', targets(killedBy.target), `at ${clock(killedBy.time)} `, origin(killedBy.event)],
    laggingInstances > 0 && ['Instances', `${laggingInstances} are not current, and may hold an older value`],
  ),
];

export function offerExplain(path) {
  byId('explain').onsubmit = async (submitted) => {
    submitted.preventDefault();
    const query = { cache: byId('explain-cache').value.trim(), key: byId('explain-key').value.trim() };
    try {
      const { redis, latestEvents, ledgerProblem } = await call(`${path}/explain`, query);
      show(byId('explanation'),
        redis.map((found) => finding(found, redis.length > 1)),
        facts(...latestEvents.map((event) => [clock(event.time), targets(event.targets), origin(event)])),
        ledgerProblem && el('p.faint', `No events are shown: ${ledgerProblem}`));
    } catch (failure) {
      show(byId('explanation'), problem(failure.message));
    }
  };
}
