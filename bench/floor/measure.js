// Runs as the floor's content script and as our userscript, so that both are timed by the same code.
const { skills } = CAT.agent;

const actions = {
  async install({ skillMd, scripts }) {
    await skills.install(skillMd, scripts);
    return 0;
  },

  /** The mean time of a wave of calls. The clock is too coarse to time one call. */
  async call({ skill, waves, callsPerWave, textLength }) {
    const text = 'x'.repeat(textLength);
    const callOnce = async () => {
      if ((await skills.call(skill, 'echo', { text })).length !== textLength) throw new Error('The echo is wrong.');
    };
    const startedAt = performance.now();
    for (let wave = 0; wave < waves; wave++) await Promise.all(Array.from({ length: callsPerWave }, callOnce));
    return (performance.now() - startedAt) / waves;
  },

  async timeOut({ skill }) {
    const startedAt = performance.now();
    const { code } = await skills.call(skill, 'spin').catch((error) => error);
    if (code !== 'timeout') throw new Error('The call did not time out.');
    return performance.now() - startedAt;
  },
};

addEventListener('message', ({ data, ports: [reply] }) =>
  actions[data.action](data).then(
    (ms) => reply.postMessage(ms),
    (error) => reply.postMessage(String(error)),
  ),
);
document.documentElement.dataset.ready = '';
