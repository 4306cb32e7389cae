/** Null where it cannot be told: a value is missing, is of another type, or depends on how it is read. */
export type Truth = boolean | null;

export function not(truth: Truth): Truth {
  return truth === null ? null : !truth;
}

export function some<Item>(items: readonly Item[], test: (item: Item) => Truth): Truth {
  const truths = items.map(test);
  return truths.includes(true) || (truths.includes(null) ? null : false);
}

export function every<Item>(items: readonly Item[], test: (item: Item) => Truth): Truth {
  return not(some(items, (item) => not(test(item))));
}

/** The answer that all of the items give, if they give the same. */
export function agreed<Item>(items: readonly Item[], test: (item: Item) => Truth): Truth {
  const [first = null, ...rest] = items.map(test);
  return rest.every((truth) => truth === first) ? first : null;
}
