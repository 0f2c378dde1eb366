import { HostError } from '../../../core/errors.ts';
import { fitToField } from '../../../core/skill/config-values.ts';
import type { Config, ConfigField, ConfigValue, ConfigValues } from '../../../core/skill/model.ts';
import type { SkillRow } from '../../store/schema.ts';
import { shownDraft } from '../../store/skill-rows.ts';
import type { SkillDeps } from './deps.ts';

export async function getConfig(
  deps: SkillDeps,
  id: string,
): Promise<{ config: Config; values: ConfigValues; secretKeys: string[]; unfitKeys: string[] }> {
  const skill = await deps.store.get(id);
  const config = Object.fromEntries(await readFields(deps, skill));
  return { config, values: skill.config, secretKeys: Object.keys(skill.secrets), unfitKeys: skill.unfitKeys };
}

/** Null clears a value. So does an empty one, unless it is a secret's, which then stays as it is. */
export async function setConfig(
  deps: SkillDeps,
  id: string,
  changes: Record<string, ConfigValue | null>,
): Promise<void> {
  const fields = await readFields(deps, await deps.store.get(id));

  await deps.store.update([id], (skill) => {
    const config = new Map(Object.entries(skill.config));
    const secrets = new Map(Object.entries(skill.secrets));
    for (const [key, given] of Object.entries(changes)) {
      const field = fields.get(key);
      const isSecret = field?.secret || secrets.has(key);
      // A pasted token often brings a space or a line break along.
      const raw = isSecret && typeof given === 'string' ? given.trim() : given;
      if (isSecret && raw === '') continue;
      const clears = raw === null || raw === '';
      if (!field && !clears) throw new HostError('validation', `The skill has no config field "${key}".`);
      const value = field && fitToField(field, raw);
      if (!clears && value === undefined)
        throw new HostError('validation', `The value for "${key}" does not fit its field.`);
      config.delete(key);
      secrets.delete(key);
      if (value !== undefined) (isSecret ? secrets : config).set(key, value);
    }
    return {
      config: Object.fromEntries(config),
      secrets: Object.fromEntries(secrets),
      unfitKeys: skill.unfitKeys.filter((key) => !Object.hasOwn(changes, key)),
      generation: skill.generation + 1,
    };
  });
}

/** The draft's fields too, or it could not be tried before it is published. */
async function readFields({ history }: SkillDeps, skill: SkillRow): Promise<Map<string, ConfigField>> {
  const fields = new Map<string, ConfigField>();
  for (const id of new Set([skill.revisionId, (shownDraft(skill) ?? skill).revisionId])) {
    for (const [key, field] of Object.entries((await history.getSkillRevision(id)).manifest.config)) {
      fields.set(key, fields.get(key)?.secret ? { ...field, secret: true } : field);
    }
  }
  return fields;
}
