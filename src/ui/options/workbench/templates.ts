import type { MessageKey } from '../../shared/messages.ts';

type Files = Record<string, string>;

export function scriptTemplate(name: string, greeting = 'Hello'): string {
  return `// ==SkillScript==
// @name        ${name}
// @description Say what this script does
// @param       name string [required] Who to greet
// @timeout     30
// ==/SkillScript==
console.log('Greeting', args.name);
return { greeting: \`${greeting}, \${args.name}!\` };
`;
}

function entry(name: string, config: string, steps: string): string {
  return `---
name: ${/^[a-z][\w-]*$/i.test(name) ? name : JSON.stringify(name)}
description: Say what this skill does, and when to use it.
version: 0.1.0
${config}---

${steps}
`;
}

const config = `config:
  greeting:
    title: Greeting
    type: select
    values: [Hello, Welcome]
    default: Hello
`;

const toolManifest = {
  id: 'greet',
  displayName: 'Greet',
  description: 'Say what this tool does',
  icon: 'message',
  color: 'systemTeal',
  parameters: [{ name: 'name', type: 'string', required: true, description: 'Who to greet' }],
  requireApproval: false,
  autoApprove: false,
  scriptEditorOnly: false,
};

const toolCode = `const test = AssistantTool.registerExecuteTool<{ name: string }>(async ({ name }) => {
  AssistantTool.report('Greeting…');
  return { success: true, message: \`Hello, \${name}!\` };
});

// Only the Test button runs this.
test({ name: 'Ada' });
`;

export const templates: [MessageKey, (name: string) => Files][] = [
  [
    'templateScript',
    (name) => ({
      'SKILL.cat.md': entry(name, '', 'Run `greet` with the name of the person to greet.'),
      'scripts/greet.js': scriptTemplate('greet'),
    }),
  ],
  [
    'templateConfig',
    (name) => ({
      'SKILL.cat.md': entry(name, config, 'Run `greet` with a name. See references/tone.md for the wording.'),
      'scripts/greet.js': scriptTemplate('greet', `\${CAT_CONFIG.greeting}`),
      'references/tone.md': '# Tone\n\nKeep it short and friendly.\n',
    }),
  ],
  [
    'templateTool',
    (name) => ({
      'SKILL.cat.md': entry(name, '', 'Run `greet` with the name of the person to greet.'),
      'tools/greet/assistant_tool.json': `${JSON.stringify(toolManifest, undefined, 2)}\n`,
      'tools/greet/assistant_tool.tsx': toolCode,
    }),
  ],
  ['templateInstructions', (name) => ({ 'SKILL.cat.md': entry(name, '', '1. The first step.\n2. The second step.') })],
];
