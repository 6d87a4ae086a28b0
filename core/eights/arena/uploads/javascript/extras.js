// What prelude.js loads when a strategy first needs it: the console, the clocks, copying, and data files.
(function (ask, clock, startOfTime) {
  "use strict";
  const DEEPEST = 4;
  const MOST_ITEMS = 100;
  const MS_PER_READING = 0.005;
  let readings = 0;

  // Milliseconds, reckoned from the work done, so that a game that reads the clock can still be repeated.
  function elapsed() {
    return clock(0) + ++readings * MS_PER_READING;
  }

  function dateLike(RealDate) {
    const now = () => Math.floor(startOfTime + elapsed());
    function Date(...parts) {
      if (!new.target) return new RealDate(now()).toString();
      return Reflect.construct(RealDate, parts.length ? parts : [now()], new.target);
    }
    Object.assign(Date, { now, parse: RealDate.parse, UTC: RealDate.UTC, prototype: RealDate.prototype });
    RealDate.prototype.constructor = Date;
    return Date;
  }

  function inspect(value, parents = []) {
    if (typeof value === "string") return JSON.stringify(value);
    if (typeof value === "function") return `[Function ${value.name || "(anonymous)"}]`;
    if (typeof value !== "object" || value === null) return String(value);
    if (value instanceof Error) return `${value}\n${value.stack ?? ""}`.trimEnd();
    if (value instanceof RegExp || value instanceof Date) return String(value);
    if (parents.includes(value)) return "[Circular]";
    if (parents.length > DEEPEST) return "[...]";
    const inner = (each) => inspect(each, [...parents, value]);
    const list = (items, show) => {
      const more = items.length > MOST_ITEMS ? [`... ${items.length - MOST_ITEMS} more`] : [];
      return [...Array.from(items.slice(0, MOST_ITEMS), show), ...more].join(", ");
    };
    if (Array.isArray(value) || (ArrayBuffer.isView(value) && value.slice)) return `[${list(value, inner)}]`;
    if (value instanceof Set) return `Set {${list([...value], inner)}}`;
    if (value instanceof Map) return `Map {${list([...value], ([key, each]) => `${inner(key)} => ${inner(each)}`)}}`;
    return `{${list(Object.entries(value), ([key, each]) => `${key}: ${inner(each)}`)}}`;
  }

  function log(...values) {
    const plain = (value) => (typeof value === "string" ? value : inspect(value));
    const words = [];
    if (typeof values[0] === "string" && values.length > 1) {
      const filled = (mark) => (mark === "%%" ? "%" : values.length ? plain(values.shift()) : mark);
      words.push(values.shift().replace(/%[sdifjoO%]/g, filled));
    }
    ask(`log ${[...words, ...values.map(plain)].join(" ")}\n`);
  }

  const console = { assert: (holds, ...values) => void (holds || log("Assertion failed", ...values)) };
  for (const name of ["log", "info", "debug", "warn", "error", "trace", "dir", "table", "group"]) console[name] = log;
  for (const name of ["groupEnd", "time", "timeEnd", "timeLog", "count", "clear"]) console[name] = () => {};

  function copy(value, copies) {
    if (typeof value === "function") throw new DOMException("A function can't be cloned.", "DataCloneError");
    if (typeof value !== "object" || value === null) return value;
    if (copies.has(value)) return copies.get(value);
    const keep = (made) => (copies.set(value, made), made);
    if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer) return keep(value.slice(0));
    if (value instanceof RegExp || value instanceof Date) return keep(new value.constructor(value));
    if (value instanceof Map || value instanceof Set) {
      const made = keep(value instanceof Map ? new Map() : new Set());
      for (const [key, each] of value.entries()) (made.set ?? made.add).call(made, copy(key, copies), copy(each, copies));
      return made;
    }
    const made = keep(Array.isArray(value) ? new Array(value.length) : {});
    for (const key of Object.keys(value)) made[key] = copy(value[key], copies);
    return made;
  }

  function readData(file, text) {
    try {
      return JSON.parse(text);
    } catch (error) {
      if (error instanceof SyntaxError) error.message = `${file} is not JSON: ${error.message}`;
      throw error;
    }
  }

  const performance = { now: elapsed, timeOrigin: startOfTime };
  return { console, dateLike, inspect, performance, readData, structuredClone: (value) => copy(value, new Map()) };
});
