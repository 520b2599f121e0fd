import { badge, byId, clock, code, duration, el, facts, number, problem, refresh } from './dom.js';

const mebibytes = (bytes) => `${number(Math.round(bytes / 2 ** 20))} MiB`;

function memory({ usedBytes, maxBytes, fullest, evictionPolicy }) {
  const limit = maxBytes ? `of ${mebibytes(maxBytes)}` : 'with no limit';
  return el(fullest > 0.85 ? 'span.problem' : 'span', `${mebibytes(usedBytes)} ${limit}, ${evictionPolicy}`);
}

function instances({ counts, worst }) {
  const states = Object.entries(counts).filter(([, count]) => count > 0);
  return [
    states.length === 0 && 'none',
    states.map(([state, count]) => el(`span.${state}`, `${number(count)} ${state} `)),
    worst.filter(({ state }) => state !== 'current').map(({ name }) => code(name)),
  ];
}

const purge = ({ behindMillis, draining, paused }) => [
  `${duration(behindMillis)} behind`,
  draining > 0 && `, ${number(draining)} entries draining`,
  paused && el('span.paused', `, paused by ${paused.by} for ${duration(paused.resumesInSeconds * 1000)} more`),
];

const hotKey = ({ cache, key, rate }) => el('div', code(key), 'of ', code(cache), `${number(rate)}/s`);

const audit = ({ cache, consistent, mismatched, lastMismatch }) =>
  el(mismatched ? 'div.problem' : 'div', code(cache), `${number(consistent)} consistent, ${number(mismatched)} not`,
    lastMismatch && [': key ', code(lastMismatch.key), 'with tags ', lastMismatch.tags.map(code)]);

const redis = (log, named) => [
  log.problem && problem(`Redis ${log.name}: ${log.problem}`),
  facts(
    named && ['Redis', code(log.name)],
    ['Log', `vouched for ${duration(log.vouchedAgeMillis)} ago, ${number(log.lagEvents)} events behind`],
    ['Purge', purge(log.purge)],
    log.memory && ['Memory', memory(log.memory)],
    ['Instances', instances(log.instances)],
    log.hotKeys.length > 0 && ['Hot keys', log.hotKeys.slice(0, 3).map(hotKey)],
    log.audits.length > 0 && ['Audit', log.audits.map(audit)],
  ),
];

export function showRegions(regions) {
  const cards = regions.map((region) =>
    el('article.card',
      el('h2', region.name, ' ', badge(region.state),
        region.state === 'silent' && el('small', ` since ${clock(region.time)}`)),
      region.state === 'silent'
        ? problem('Its invalidators are down, or it or this region is cut off from Kafka')
        : region.redis.map((log) => redis(log, region.redis.length > 1))));
  refresh(byId('regions'), cards);
}
