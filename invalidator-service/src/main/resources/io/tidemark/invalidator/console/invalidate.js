import { call } from './api.js';
import { badge, byId, code, el, number, problem, show, targets } from './dom.js';

const PRECISION = { exact: '', atMost: 'at most ', atLeast: 'at least ', about: 'about ' };

function typedTargets() {
  const [cache, key] = ['cache', 'key'].map((id) => byId(id).value.trim());
  return {
    tags: byId('tags').value.split('\n').map((tag) => tag.trim()).filter(Boolean),
    keys: key ? [{ cache, key }] : [],
    caches: cache && !key ? [cache] : [],
  };
}

const reach = (found) => found.problem
  ? problem(`Redis ${found.name}: ${found.problem}`)
  : el('div', `${PRECISION[found.precision]}${number(found.entries)} entries in this region's Redis `, code(found.name));

/** Only the very targets that a dry run has shown can be sent. */
export function offerInvalidate(path, mayPublish) {
  let previewed = null;
  const preview = (shown) => {
    previewed = shown;
    byId('confirm').disabled = !(shown && mayPublish);
  };
  const report = async (work) => {
    show(byId('outcome'), el('p.faint', 'Waiting…'));
    show(byId('outcome'), await work().catch((failure) => problem(failure.message)));
  };

  for (const id of ['tags', 'cache', 'key']) byId(id).oninput = () => preview(null);

  byId('invalidate').onsubmit = (submitted) => {
    submitted.preventDefault();
    report(async () => {
      const event = typedTargets();
      const { redis } = await call(`${path}/invalidations`, { dryRun: true }, event);
      preview(JSON.stringify(event) === JSON.stringify(typedTargets()) ? event : null);
      return [el('p', targets(event), 'would invalidate'), redis.map(reach),
        !mayPublish && el('p.faint', 'This token is read-only, so it cannot go further.')];
    });
  };

  byId('confirm').onclick = () => {
    const event = { ...previewed, reason: byId('reason').value.trim() || undefined };
    preview(null);
    report(async () => {
      const { receipt, regions } = await call(`${path}/invalidations`, { wait: 'applied' }, event);
      return [el('p', 'Published, with the receipt ', code(receipt)),
        Object.entries(regions).map(([region, state]) => [` ${region} `, badge(state)])];
    });
  };
}
