import { type ReactNode, useState } from 'react';
import { call } from '../shared/background.ts';
import { ErrorNotice, WhenReady } from '../shared/feedback.tsx';
import { t } from '../shared/messages.ts';
import { Switch } from '../shared/switch.tsx';
import { TextList } from '../shared/text-list.tsx';
import { useAction } from '../shared/use-action.ts';
import type { Query } from '../shared/use-query.ts';

export interface Item {
  id: string;
  name: string;
  version?: string;
  description: string;
  enabled: boolean;
  chips: string[];
  note?: string;
}

interface ItemListProps<T extends Item> {
  kind: 'userscripts' | 'skills';
  title: string;
  empty: { title: string; text: string };
  query: Query<T[]>;
  extraActions?(item: T): ReactNode;
}

/** A searchable list whose rows can be switched and removed. Removal asks nothing, as it can be undone. */
export function ItemList<T extends Item>({ kind, title, empty, query, extraActions }: ItemListProps<T>): ReactNode {
  const [search, setSearch] = useState('');
  const [removed, setRemoved] = useState<Item>();
  const { perform, error } = useAction();

  const remove = async (item: Item): Promise<void> => {
    if (await perform(() => call(`${kind}.remove`, { id: item.id }))) setRemoved(item);
  };
  const restore = async ({ id }: Item): Promise<void> => {
    if (await perform(() => call(`${kind}.restore`, { id }))) setRemoved(undefined);
  };

  const rows = (items: T[]): ReactNode => {
    if (items.length === 0) {
      return (
        <div className="card empty">
          <h2>{empty.title}</h2>
          <p className="muted">{empty.text}</p>
        </div>
      );
    }
    const found = items.filter((item) => fitsSearch(item, search));
    if (found.length === 0) return <p className="muted">{t('noResults')}</p>;
    return (
      <ul className="rows">
        {found.map((item) => (
          <Row
            key={item.id}
            item={item}
            onSwitch={(enabled) => perform(() => call(`${kind}.setEnabled`, { id: item.id, enabled }))}
          >
            {extraActions?.(item)}
            <button
              type="button"
              className="quiet"
              aria-label={t('removeNamed', item.name)}
              onClick={() => remove(item)}
            >
              {t('remove')}
            </button>
          </Row>
        ))}
      </ul>
    );
  };

  return (
    <>
      <div className="heading">
        <h1>{title}</h1>
        <input
          type="search"
          aria-label={t('search')}
          placeholder={t('search')}
          value={search}
          onChange={({ target }) => setSearch(target.value)}
        />
      </div>
      <ErrorNotice message={error} />
      <WhenReady query={query}>{rows}</WhenReady>
      <div role="status">
        {removed && (
          <div className="toast">
            {t('removed', removed.name)}
            <button type="button" onClick={() => restore(removed)}>
              {t('undo')}
            </button>
            <button type="button" className="quiet" onClick={() => setRemoved(undefined)}>
              {t('close')}
            </button>
          </div>
        )}
      </div>
    </>
  );
}

interface RowProps {
  item: Item;
  /** Gives whether the change was stored. */
  onSwitch(enabled: boolean): Promise<boolean>;
  children: ReactNode;
}

function Row({ item, onSwitch, children }: RowProps): ReactNode {
  // The switch moves at once, and keeps its new side until the list has been read again.
  const [pending, setPending] = useState<{ of: Item; enabled: boolean }>();
  const change = async (enabled: boolean): Promise<void> => {
    setPending({ of: item, enabled });
    if (!(await onSwitch(enabled))) setPending(undefined);
  };

  return (
    <li className="row">
      <Switch
        label={t('enable', item.name)}
        isOn={pending?.of === item ? pending.enabled : item.enabled}
        onChange={change}
      />
      <div className="row-text">
        <h2>
          <span>{item.name}</span> <span className="muted">{item.version}</span>
        </h2>
        {item.description && <p className="clamped">{item.description}</p>}
        {item.chips.length > 0 && <TextList className="chips" items={abridge(item.chips)} />}
        {item.note && <p className="muted">{item.note}</p>}
      </div>
      <div className="actions">{children}</div>
    </li>
  );
}

function abridge(chips: string[], most = 8): string[] {
  return chips.length > most ? [...chips.slice(0, most - 1), `+${chips.length - most + 1}`] : chips;
}

function fitsSearch({ name, description, chips }: Item, search: string): boolean {
  const text = [name, description, ...chips].join('\n').toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}
