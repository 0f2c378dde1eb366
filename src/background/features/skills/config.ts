import { HostError } from '../../../core/errors.ts';
import { fitToField } from '../../../core/skill/config-values.ts';
import type { Config, ConfigValues } from '../../../core/skill/model.ts';
import type { SkillDeps } from './deps.ts';

export async function getConfig(
  { store }: SkillDeps,
  id: string,
): Promise<{ config: Config; values: ConfigValues; secretKeys: string[] }> {
  const { revisionId, values, secrets } = await store.get(id);
  const { manifest } = await store.getRevision(revisionId);
  return { config: manifest.config, values, secretKeys: Object.keys(secrets) };
}

export async function setConfig(deps: SkillDeps, id: string, changes: ConfigValues): Promise<void> {
  const { revisionId } = await deps.store.get(id);
  const fields = new Map(Object.entries((await deps.store.getRevision(revisionId)).manifest.config));

  await deps.store.update(id, (skill) => {
    const values = new Map(Object.entries(skill.values));
    const secrets = new Map(Object.entries(skill.secrets));
    for (const [key, raw] of Object.entries(changes)) {
      const field = fields.get(key);
      const value = field && fitToField(field, raw);
      if (raw !== '' && value === undefined)
        throw new HostError('validation', `The value for "${key}" does not fit its field.`);
      const home = field?.secret || secrets.has(key) ? secrets : values;
      if (value === undefined) home.delete(key);
      else home.set(key, value);
    }
    return {
      values: Object.fromEntries(values),
      secrets: Object.fromEntries(secrets),
      generation: skill.generation + 1,
    };
  });
  deps.changed();
}
