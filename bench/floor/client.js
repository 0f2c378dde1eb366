// The least that a call can cost, in the shape of `CAT.agent.skills`.
const pending = new Map();
let port;
let lastId = 0;

function connect() {
  const opened = chrome.runtime.connect();
  opened.onMessage.addListener(({ id, params }) => {
    pending.get(id)(params.text);
    pending.delete(id);
  });
  opened.onDisconnect.addListener(() => {
    port = undefined;
  });
  return opened;
}

const call = (_skill, _script, params) =>
  new Promise((resolve) => {
    port ??= connect();
    pending.set(++lastId, resolve);
    port.postMessage({ id: lastId, params });
  });

globalThis.CAT = { agent: { skills: { install: async () => {}, call } } };
