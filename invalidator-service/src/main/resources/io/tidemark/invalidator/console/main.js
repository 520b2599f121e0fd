import { call, token } from './api.js';
import { Chart } from './chart.js';
import { byId, el } from './dom.js';
import { showEvents } from './events.js';
import { offerExplain } from './explain.js';
import { offerInvalidate } from './invalidate.js';
import { showRegions } from './regions.js';

const main = document.querySelector('main');
const chosen = new URLSearchParams(location.search).get('namespace');

function trouble(message) {
  byId('trouble').textContent = message;
  main.classList.toggle('outdated', message !== '');
}

/** One request at a time, however slow the answers are. */
async function every(millis, work) {
  for (;;) {
    await work();
    await new Promise((resolve) => setTimeout(resolve, millis));
  }
}

function followStatus(path) {
  const propagation = new Chart(byId('propagation'));
  const backlog = new Chart(byId('backlog'));
  const slowest = (values) => (values.length ? Math.max(...values) : null);
  every(1000, async () => {
    try {
      const { regions } = await call(`${path}/status`, {}, undefined, 4);
      trouble('');
      showRegions(regions);
      const heard = regions.filter((region) => region.state !== 'silent');
      const series = (valuesOf) => heard.map(({ name, redis }) => [name, slowest(redis.flatMap(valuesOf))]);
      propagation.add(series((log) => Object.values(log.propagationMillis)));
      backlog.add(series((log) => log.purge.behindMillis));
    } catch (failure) {
      trouble(`This page is out of date: ${failure.message}`);
    }
  });
}

async function start() {
  let served;
  try {
    served = await call('');
  } catch (failure) {
    if (failure.status === 401) token.forget();
    trouble(failure.message);
    return;
  }
  const namespace = served.namespaces.includes(chosen) ? chosen : served.namespaces[0];
  byId('namespace').append(...served.namespaces.map((name) => el('option', name)));
  byId('namespace').value = namespace;
  byId('who').textContent = `Region ${served.region} · ${served.token} (${served.role})`;
  byId('sign-in').hidden = true;
  main.hidden = byId('choose').hidden = byId('sign-out').hidden = false;

  const path = `/${namespace}`;
  followStatus(path);
  every(1500, () => showEvents(path));
  offerExplain(path);
  offerInvalidate(path, served.role === 'operator');
}

byId('filter').onsubmit = (event) => event.preventDefault();
byId('namespace').onchange = ({ target }) => {
  location.search = new URLSearchParams({ namespace: target.value });
};
byId('sign-in').onsubmit = (event) => {
  event.preventDefault();
  token.set(byId('token').value);
  location.reload();
};
byId('sign-out').onclick = () => {
  token.forget();
  location.reload();
};

// A link may bring the token in its fragment, which a browser sends to no server.
const linked = new URLSearchParams(location.hash.slice(1)).get('token');
if (linked) {
  token.set(linked);
  history.replaceState(null, '', location.pathname + location.search);
}
if (token.get()) await start();
byId('sign-in').hidden = !main.hidden;
