import { type ReactNode, type SyntheticEvent, useCallback, useState } from 'react';
import { call } from '../../shared/background.ts';
import { WhenReady } from '../../shared/feedback.tsx';
import { t } from '../../shared/messages.ts';
import { useQuery } from '../../shared/use-query.ts';
import { fitsSearch, SearchBox } from './list-parts.tsx';
import { useToast } from './toast.tsx';

type Write = (key: string, json: string | null) => Promise<boolean>;

/** What a userscript or a skill has stored. */
export function ValuesTab({ id, api }: { id: string; api: 'values.write' | 'skills.writeValues' }): ReactNode {
  const query = useQuery(
    useCallback(() => call('values.list', { id }), [id]),
    'values',
  );
  const [search, setSearch] = useState('');
  const { perform, view: toast } = useToast();
  const write: Write = (key, json) => perform(() => call(api, { id, changes: [[key, json]] }));

  async function add(event: SyntheticEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault();
    const form = event.currentTarget;
    const fields = new FormData(form);
    if (await write(String(fields.get('key')), String(fields.get('json')))) form.reset();
  }

  return (
    <>
      <form className="actions filters" onSubmit={add}>
        <input name="key" aria-label={t('valueKey')} placeholder={t('valueKey')} required />
        <input name="json" aria-label={t('valueJson')} placeholder={t('valueJson')} required />
        <button type="submit">{t('valueAdd')}</button>
      </form>
      <WhenReady query={query}>
        {(entries) =>
          entries.length === 0 ? (
            <p className="muted">{t('valuesEmpty')}</p>
          ) : (
            <>
              <SearchBox value={search} onChange={setSearch} />
              <ul className="rows">
                {entries
                  .filter(([key]) => fitsSearch(search, [key]))
                  .map(([key, json]) => (
                    <ValueRow key={key} name={key} json={json} write={write} />
                  ))}
              </ul>
            </>
          )
        }
      </WhenReady>
      {toast}
    </>
  );
}

/** Follows the stored value until the user types in it. */
function ValueRow({ name, json, write }: { name: string; json: string; write: Write }): ReactNode {
  const [draft, setDraft] = useState<string>();
  if (draft === json) setDraft(undefined);
  return (
    <li className="row">
      <div className="row-text">
        <code>{name}</code>
        <textarea
          aria-label={t('valueNamed', name)}
          value={draft ?? json}
          spellCheck={false}
          onChange={({ target }) => setDraft(target.value)}
        />
      </div>
      <div className="actions">
        <button
          type="button"
          aria-label={t('saveNamed', name)}
          disabled={draft === undefined}
          onClick={() => write(name, draft ?? json)}
        >
          {t('save')}
        </button>
        <button type="button" className="quiet" aria-label={t('deleteNamed', name)} onClick={() => write(name, null)}>
          {t('delete')}
        </button>
      </div>
    </li>
  );
}
