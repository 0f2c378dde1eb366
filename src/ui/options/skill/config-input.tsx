import { type ChangeEvent, type ReactNode, useId } from 'react';
import type { ConfigField, ConfigValue } from '../../../core/skill/model.ts';
import { t } from '../../shared/messages.ts';
import { LabelledSwitch } from '../../shared/switch.tsx';

interface ConfigInputProps {
  name: string;
  field: ConfigField;
  value: ConfigValue | undefined;
  /** A secret is stored. It is never sent to this page. */
  holdsSecret: boolean;
  onChange(value: ConfigValue): void;
}

export function ConfigInput({ name, field, value, holdsSecret, onChange }: ConfigInputProps): ReactNode {
  const id = useId();
  const title = field.title || name;
  if (field.type === 'switch') {
    return <LabelledSwitch label={title} isOn={Boolean(value ?? field.default)} onChange={onChange} />;
  }

  const defaultHint = field.default === undefined ? '' : t('configDefault', String(field.default));
  const hint = holdsSecret ? t('configSecretSaved') : defaultHint;
  const common = {
    id,
    value: String(value ?? ''),
    onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLSelectElement>) => onChange(target.value),
  };

  return (
    <div className="field">
      <label htmlFor={id}>
        {title} {field.required && <span className="muted">({t('configRequired')})</span>}
      </label>
      {field.type === 'select' && field.values ? (
        <select {...common}>
          <option value="">{hint}</option>
          {[...new Set(field.values)].map((option) => (
            <option key={option}>{option}</option>
          ))}
        </select>
      ) : (
        <input {...common} type={inputType(field)} step="any" placeholder={hint} autoComplete="off" />
      )}
      {holdsSecret && (
        <button type="button" aria-label={t('configClearNamed', title)} onClick={() => onChange('')}>
          {t('configClear')}
        </button>
      )}
    </div>
  );
}

function inputType({ secret, type }: ConfigField): string {
  if (secret) return 'password';
  return type === 'number' ? 'number' : 'text';
}
