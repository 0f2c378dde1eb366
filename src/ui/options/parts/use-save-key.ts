import { useKeyDown } from '../../shared/use-key-down.ts';

export function useSaveKey(save: () => unknown): void {
  useKeyDown((event) => {
    if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== 's') return;
    event.preventDefault();
    save();
  });
}
