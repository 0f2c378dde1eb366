// Runs as the floor's content script and as a userscript, so that all are timed by the same code.
const { skills } = CAT.agent;

/** The mean time of a wave. The clock is too coarse to time one call. */
async function timeWaves({ waves = 1, perWave = 1 }, act) {
  let count = 0;
  const startedAt = performance.now();
  for (let wave = 0; wave < waves; wave++) await Promise.all(Array.from({ length: perWave }, () => act(count++)));
  return (performance.now() - startedAt) / waves;
}

function assert(isTrue, fault) {
  if (!isTrue) throw new Error(fault);
}

/** With `from`, the skills of a request are numbered. */
const nameOf = ({ skill, from }, count) => (from === undefined ? skill : `${skill}-${from + count}`);

const actions = {
  install: (request) =>
    timeWaves(request, (count) =>
      skills.install(
        `---\nname: ${nameOf(request, count)}\ndescription: Made at ${Date.now()}.\n---\n`,
        request.scripts,
      ),
    ),

  call(request) {
    const text = 'x'.repeat(request.textLength ?? 5);
    return timeWaves(request, async () =>
      assert((await skills.call(request.skill, 'echo', { text })).length === text.length, 'The echo is wrong.'),
    );
  },

  get: (request) =>
    timeWaves(request, async (count) => assert(await skills.get(nameOf(request, count)), 'It is gone.')),

  list: (request) => timeWaves(request, async () => assert((await skills.list()).length > 0, 'The list is empty.')),

  timeOut: (request) =>
    timeWaves(request, async () => {
      const { code } = await skills.call(request.skill, 'spin').catch((error) => error);
      assert(code === 'timeout', 'The call did not time out.');
    }),
};

addEventListener('message', ({ data, ports: [reply] }) =>
  actions[data.action]?.(data).then(
    (ms) => reply.postMessage(ms),
    (error) => reply.postMessage(String(error)),
  ),
);
document.documentElement.dataset.ready = '';
