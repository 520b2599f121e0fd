// The token lasts as long as the tab, and goes nowhere but into the Authorization header.
export const token = {
  get: () => sessionStorage.getItem('tidemark-token'),
  set: (secret) => sessionStorage.setItem('tidemark-token', secret.trim()),
  forget: () => sessionStorage.removeItem('tidemark-token'),
};

/** A POST if there is an event, and otherwise a GET. A failure has the API's cause and status. */
export async function call(path, query = {}, event = undefined, seconds = 20) {
  if (!/^[!-~]+$/.test(token.get())) {
    throw Object.assign(new Error('a token has only ASCII characters, and no spaces'), { status: 401 });
  }
  const response = await fetch(`../api/v1/namespaces${path}?${new URLSearchParams(query)}`, {
    method: event ? 'POST' : 'GET',
    headers: { Authorization: `Bearer ${token.get()}` },
    body: event && JSON.stringify(event),
    signal: AbortSignal.timeout(seconds * 1000),
  });
  const body = await response.json().catch(() => ({ error: `status ${response.status}` }));
  if (!response.ok) throw Object.assign(new Error(body.error), { status: response.status });
  return body;
}
