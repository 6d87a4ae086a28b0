// Runs before a strategy, in each game. It gives the strategy its globals, and is realm.py's other end.
// Every game pays for its size, so what few strategies need is in extras.js.
(function (mailbox) {
  "use strict";
  const { parse, stringify } = JSON;
  const { defineProperty, keys } = Object;
  const modules = new Map();
  let play, rules, outcome, extras, startOfTime, a, b, c, d;
  let turns = 0;

  function ask(request) {
    mailbox.request = request;
    mailbox.reply = undefined;
    if (mailbox.ring(0)) throw mailbox.reply;
    return mailbox.reply;
  }

  function extra() {
    return (extras ??= ask("load eights:extras")(ask, mailbox.clock, startOfTime));
  }

  // Gives nothing for an ES module, which the engine loads itself.
  function load(file) {
    if (modules.has(file)) return modules.get(file);
    const content = ask("load " + file);
    if (content === undefined) return undefined;
    const module = { exports: {} };
    modules.set(file, module);
    try {
      if (typeof content === "string") module.exports = extra().readData(file, content);
      else module.declared = content.call(module.exports, module.exports, requireFrom(file), module, file, ".");
    } catch (error) {
      modules.delete(file);
      throw error;
    }
    return module;
  }

  function requireFrom(importer) {
    return (wanted) => {
      const module = load(ask(`resolve ${importer}\n${wanted}`));
      if (module === undefined) throw new Error(`'${wanted}' is an ES module: use import, not require`);
      return module.exports;
    };
  }

  function findPlay(exported, declared) {
    const found = [exported?.play, exported?.default?.play, declared, exported?.default, exported, globalThis.play];
    play = found.find((each) => typeof each === "function");
    return play ? "=" : "?";
  }

  function replyWith(answer) {
    if (typeof answer === "string") return "=" + answer;
    return answer instanceof Promise ? wait(answer, replyWith) : "!" + extra().inspect(answer);
  }

  function wait(promise, then) {
    outcome = () => "~";
    promise.then(
      (value) => (outcome = () => then(value)),
      (error) => (outcome = () => { throw error; }),
    );
    return "~";
  }

  // A property that is worked out when it is first read.
  function lazy(owner, name, make) {
    let value;
    const get = () => (make && set(make(name)), value);
    const set = (given) => void ((value = given), (make = undefined));
    defineProperty(owner, name, { get, set, enumerable: true, configurable: true });
  }

  // The same for a view's field. Every turn pays for it, so all that can be is shared.
  const setter = (name) => function (value) {
    defineProperty(this, name, { value, writable: true, enumerable: true, configurable: true });
  };
  const accessor = (name) => ({ __proto__: null, get: undefined, set: setter(name), enumerable: true, configurable: true });
  const accessors = { history: accessor("history"), discard_pile: accessor("discard_pile") };
  const wholeTurn = (number) => parse(ask("turn " + number));

  function later(view, name, get) {
    accessors[name].get = get;
    defineProperty(view, name, accessors[name]);
  }

  // The small fast counter, sfc32. Each game has a seed of its own.
  Math.random = function random() {
    const sum = (a + b + d++) | 0;
    a = b ^ (b >>> 9);
    b = (c + (c << 3)) | 0;
    c = (((c << 21) | (c >>> 11)) + sum) | 0;
    return (sum >>> 0) / 4294967296;
  };
  globalThis.require = requireFrom("bot.js");
  globalThis.global = globalThis;
  // The engine's own `Date` and `performance` tell the real time, so they are hidden behind ours.
  const RealDate = Date;
  lazy(globalThis, "Date", () => extra().dateLike(RealDate));
  for (const name of ["console", "performance", "structuredClone"]) lazy(globalThis, name, () => extra()[name]);

  // Gives a legal move as its place in the list, since a number is the cheapest thing to hand over.
  function takeTurn(view) {
    const number = turns++;
    const moves = view.legal_moves.slice();
    let rest;
    later(view, "history", () => (rest ??= wholeTurn(number)).history);
    later(view, "discard_pile", () => (rest ??= wholeTurn(number)).discard_pile);
    view.rules = rules;
    const answer = play(view);
    const place = moves.indexOf(answer);
    return place < 0 ? replyWith(answer) : place;
  }

  return function receive(message) {
    if (typeof message === "object") return takeTurn(message);
    if (message[0] === "{") return takeTurn(parse(message));
    const space = message.indexOf(" ");
    const text = message.slice(space + 1);
    switch (message.slice(0, space)) {
      case "load": {
        [startOfTime, a, b, c, d] = parse(text);
        const main = load("bot.js");
        if (main) return findPlay(main.exports, main.declared);
        return wait(mailbox.importMain?.() ?? import("/bot.js"), (all) => findPlay(all, all.eights$play()));
      }
      case "rules":
        rules = parse(text);
        return "=";
      case "outcome":
        return outcome();
      case "names": {
        const all = load(text).exports;
        const named = text.endsWith("js") && Object(all) === all ? keys(all) : [];
        return stringify(named.filter((name) => name !== "default"));
      }
    }
  };
});
