// Times as the reader would say them: in their own zone, as the time left, or as how long ago.

let serverLeadMs = 0;

// A countdown follows the server's clock. The header has whole seconds, so a small difference is no sign of one.
export function noteServerTime(response) {
  const lead = Date.parse(response.headers.get("Date")) + 500 - Date.now();
  serverLeadMs = Math.abs(lead) > 3000 ? lead : 0;
}

function timeLeft(seconds) {
  const days = Math.floor(seconds / 86_400);
  if (days >= 2) return `${days} days`;
  const [hours, ...rest] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60];
  const clock = rest.map((part) => String(part).padStart(2, "0")).join(":");
  return hours ? `${hours}:${clock}` : clock;
}

function ago(seconds) {
  const [size, unit] = [[86_400, "d"], [3600, "h"], [60, "min"]].find(([size]) => seconds >= size) ?? [];
  return size ? `${Math.floor(seconds / size)} ${unit} ago` : "just now";
}

function inWords({ dateTime, dataset }) {
  const ahead = Math.round((Date.parse(dateTime) - Date.now() - serverLeadMs) / 1000);
  if ("countdown" in dataset) return timeLeft(Math.max(ahead, 0));
  if ("ago" in dataset) return ago(-ahead);
  return new Date(dateTime).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
}

export function writeTimes(within, which = "time[datetime]") {
  for (const time of within.querySelectorAll(which)) time.textContent = inWords(time);
}

setInterval(() => writeTimes(document, "time[data-countdown], time[data-ago]"), 1000);
