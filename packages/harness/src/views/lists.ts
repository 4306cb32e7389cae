/** Replaces the last item that `matches`. The others keep their identity, so a screen can skip them. */
export function updateLast<Item, Match extends Item>(
  items: readonly Item[],
  matches: (item: Item) => item is Match,
  update: (item: Match) => Item,
): readonly Item[];
export function updateLast<Item>(
  items: readonly Item[],
  matches: (item: Item) => boolean,
  update: (item: Item) => Item,
): readonly Item[];
export function updateLast<Item>(
  items: readonly Item[],
  matches: (item: Item) => boolean,
  update: (item: Item) => Item,
): readonly Item[] {
  const index = items.findLastIndex(matches);
  const item = items[index];
  if (item === undefined) return items;
  const updated = update(item);
  return updated === item ? items : items.with(index, updated);
}

/** Like `map`, but a list in which nothing changes keeps its identity. */
export function updateEach<Item>(items: readonly Item[], update: (item: Item) => Item): readonly Item[] {
  const updated = items.map(update);
  return updated.every((item, index) => item === items[index]) ? items : updated;
}
