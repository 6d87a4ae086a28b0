// A request that gives up, since one that hangs would stop whatever waits for it.

export async function fetchText(url, seconds, options = {}) {
  const request = new AbortController();
  const timer = setTimeout(() => request.abort(), 1000 * seconds);
  try {
    const response = await fetch(url, { ...options, signal: request.signal });
    return { response, text: await response.text() };
  } finally {
    clearTimeout(timer);
  }
}
