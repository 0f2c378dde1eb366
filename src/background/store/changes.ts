import type { DBCoreMutateRequest, DBCoreTable, Dexie } from 'dexie';
import type { TableName } from './schema.ts';

/** What one transaction changed: the primary keys of each table that it wrote to. Of a compound key, the first part. */
export type Changes = ReadonlyMap<TableName, ReadonlySet<string>>;

/** Sits below every write, so none can forget to announce itself. */
export function watchChanges(db: Dexie, announce: (changes: Changes) => void): void {
  const open = new WeakMap<object, Map<TableName, Set<string>>>();

  db.use({
    stack: 'dbcore',
    name: 'changes',
    create: (down) => ({
      ...down,
      transaction(...options) {
        const transaction = down.transaction(...options) as IDBTransaction;
        if (transaction.mode !== 'readwrite') return transaction;
        const changes = new Map<TableName, Set<string>>();
        open.set(transaction, changes);
        // Ahead of Dexie's own listener, so that caches are cleared before the writer goes on.
        transaction.addEventListener('complete', () => changes.size > 0 && announce(changes));
        return transaction;
      },
      table(name) {
        const table = down.table(name);
        return {
          ...table,
          mutate(request) {
            const changes = open.get(request.trans);
            noteKeys(table, request, (key) => {
              const keys = changes?.get(name as TableName) ?? new Set();
              changes?.set(name as TableName, keys.add(String(Array.isArray(key) ? key[0] : key)));
            });
            return table.mutate(request);
          },
        };
      },
    }),
  });
}

function noteKeys(table: DBCoreTable, request: DBCoreMutateRequest, note: (key: unknown) => void): void {
  const { primaryKey: index } = table.schema;
  if (request.type === 'delete') request.keys.forEach(note);
  else if (request.type !== 'deleteRange') for (const value of request.values) note(index.extractKey?.(value));
  // Requests are served in order, so this one sees the rows before they go.
  else
    table.query({ trans: request.trans, query: { index, range: request.range } }).then(
      ({ result }) => result.forEach(note),
      () => {},
    );
}
