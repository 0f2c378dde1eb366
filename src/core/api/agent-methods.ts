/**
 * The methods of `CAT.agent`, each with the names of its arguments. `CAT.agent.x.y` calls the API `x.y` with
 * those names as fields. The facades and the type declarations are both made from this table.
 */
export const agentMethods = {
  skills: {
    list: [],
    get: ['name'],
    install: ['skillMd', 'scripts', 'references'],
    remove: ['name'],
    call: ['skillName', 'scriptName', 'params'],
  },
} as const;

export type AgentNamespace = keyof typeof agentMethods;
