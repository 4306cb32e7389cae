interface Reading {
  unit: string;
  limit: number;
  spent: number;
  left: number;
}

function shareLeft({ limit, spent }: Reading): number {
  return spent >= limit ? 0 : 1 - spent / limit;
}

/** The budget of which the largest share is spent. */
export function mostSpentOf<Budget extends Reading>(budgets: readonly Budget[]): Budget | undefined {
  return budgets.toSorted((a, b) => shareLeft(a) - shareLeft(b))[0];
}

/** The budget with the least left. Dollars and tokens can be compared only by their shares. */
export function tightestOf<Budget extends Reading>(budgets: readonly Budget[]): Budget | undefined {
  const byLeft = budgets.toSorted((a, b) => a.left - b.left);
  return mostSpentOf(byLeft.filter((budget) => budget === byLeft.find(({ unit }) => unit === budget.unit)));
}

/** The tightest, and then the others by the share that is spent. */
export function tightestFirst<Budget extends Reading>(budgets: readonly Budget[]): Budget[] {
  const tightest = tightestOf(budgets);
  return budgets.toSorted((a, b) => Number(b === tightest) - Number(a === tightest) || shareLeft(a) - shareLeft(b));
}
