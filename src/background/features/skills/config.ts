import { HostError } from '../../../core/errors.ts';
import { fitToField } from '../../../core/skill/config-values.ts';
import type { Config, ConfigField, ConfigValues } from '../../../core/skill/model.ts';
import type { SkillRow } from '../../store/database.ts';
import type { SkillStore } from '../../store/skill-store.ts';
import type { SkillDeps } from './deps.ts';

export async function getConfig(
  { store }: SkillDeps,
  id: string,
): Promise<{ config: Config; values: ConfigValues; secretKeys: string[] }> {
  const skill = await store.get(id);
  const config = Object.fromEntries(await readFields(store, skill));
  return { config, values: skill.values, secretKeys: Object.keys(skill.secrets) };
}

export async function setConfig(deps: SkillDeps, id: string, changes: ConfigValues): Promise<void> {
  const fields = await readFields(deps.store, await deps.store.get(id));

  await deps.store.update([id], (skill) => {
    const values = new Map(Object.entries(skill.values));
    const secrets = new Map(Object.entries(skill.secrets));
    for (const [key, raw] of Object.entries(changes)) {
      const field = fields.get(key);
      if (!field && raw !== '') throw new HostError('validation', `The skill has no config field "${key}".`);
      const value = field && fitToField(field, raw);
      if (raw !== '' && value === undefined)
        throw new HostError('validation', `The value for "${key}" does not fit its field.`);
      const home = field?.secret || secrets.has(key) ? secrets : values;
      values.delete(key);
      secrets.delete(key);
      if (value !== undefined) home.set(key, value);
    }
    return {
      values: Object.fromEntries(values),
      secrets: Object.fromEntries(secrets),
      generation: skill.generation + 1,
    };
  });
  deps.changed();
}

/** The draft's fields too, or it could not be tried before it is published. */
async function readFields(store: SkillStore, { revisionId, draftId }: SkillRow): Promise<Map<string, ConfigField>> {
  const fields = new Map<string, ConfigField>();
  for (const id of draftId ? [revisionId, draftId] : [revisionId]) {
    for (const [key, field] of Object.entries((await store.getRevision(id)).manifest.config)) {
      fields.set(key, fields.get(key)?.secret ? { ...field, secret: true } : field);
    }
  }
  return fields;
}
