import { type ChangeEvent, type ReactNode, useId } from 'react';
import type { ConfigField, ConfigValue } from '../../../core/skill/model.ts';
import { t } from '../../shared/messages.ts';
import { LabelledSwitch } from '../../shared/switch.tsx';

interface ConfigInputProps {
  name: string;
  field: ConfigField;
  /** Null once it has been cleared. */
  value: ConfigValue | null | undefined;
  /** What is saved is a value that the field no longer takes. */
  isUnfit: boolean;
  /** A secret is stored. It is never sent to this page. */
  holdsSecret: boolean;
  onChange(value: ConfigValue | null): void;
}

export function ConfigInput({ name, field, value, isUnfit, holdsSecret, onChange }: ConfigInputProps): ReactNode {
  const id = useId();
  const title = field.title || name;
  if (field.type === 'switch') {
    return <LabelledSwitch label={title} isOn={Boolean(value ?? field.default)} onChange={onChange} />;
  }

  const defaultHint = field.default === undefined ? '' : t('configDefault', String(field.default));
  const hint = holdsSecret ? t('configSecretSaved') : value === null ? t('configCleared') : defaultHint;
  const common = {
    id,
    value: String(isUnfit ? '' : (value ?? '')),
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
      {(holdsSecret || isUnfit) && (
        <button type="button" aria-label={t('configClearNamed', title)} onClick={() => onChange(null)}>
          {t('configClear')}
        </button>
      )}
      {isUnfit && <p className="notice warning">{t('configUnfit', holdsSecret ? '••••' : String(value))}</p>}
    </div>
  );
}

function inputType({ secret, type }: ConfigField): string {
  if (secret) return 'password';
  return type === 'number' ? 'number' : 'text';
}
