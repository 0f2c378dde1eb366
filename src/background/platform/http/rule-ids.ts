/** The ids of those rules that belong to the owner of a range. */
export function idsWithin([first, end]: readonly [number, number], rules: { id: number }[]): number[] {
  return rules.map(({ id }) => id).filter((id) => id >= first && id < end);
}
