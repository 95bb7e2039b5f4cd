/* global document, DOMParser, location */
const live = () => document.getElementById('live');
const updatedAtMs = (element) => Date.parse(element.dataset.updatedAt);
const intervalMs = () => live().dataset.intervalSeconds * 1000;

// A monitor that has died cannot say so, and the last page that it wrote may be green.
function checkAge() {
  if (Date.now() - updatedAtMs(live()) <= 3 * intervalMs() || live().className === 'stale') return;
  live().className = 'stale';
  document.getElementById('banner').className = 'card unknown';
  document.getElementById('headline').textContent = 'Status unknown: this page is out of date';
  document.getElementById('state').textContent = 'Unknown';
}

async function refresh() {
  const response = await fetch(location.pathname, { cache: 'no-store', signal: AbortSignal.timeout(10000) });
  const fetched = new DOMParser().parseFromString(await response.text(), 'text/html').getElementById('live');
  if (fetched && updatedAtMs(fetched) > updatedAtMs(live())) live().replaceWith(fetched);
  checkAge();
}

function keepFresh() {
  refresh()
    .catch(checkAge)
    .finally(() => setTimeout(keepFresh, Math.max(intervalMs() / 2, 500)));
}

checkAge();
setInterval(checkAge, 1000);
setTimeout(keepFresh, intervalMs() / 2);
document.addEventListener('visibilitychange', () => refresh().catch(checkAge));
