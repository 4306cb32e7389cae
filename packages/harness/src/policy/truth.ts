/** Null where it cannot be told: a value is missing, is of another type, or depends on how it is read. */
export type Truth = boolean | null;

export type Test<Subject> = (subject: Subject) => Truth;

export function not(truth: Truth): Truth {
  return truth === null ? null : !truth;
}

export function anyOf<Subject>(tests: readonly Test<Subject>[]): Test<Subject> {
  return settledBy(true, tests);
}

export function allOf<Subject>(tests: readonly Test<Subject>[]): Test<Subject> {
  return settledBy(false, tests);
}

function settledBy<Subject>(decisive: boolean, tests: readonly Test<Subject>[]): Test<Subject> {
  if (tests.length === 1 && tests[0]) return tests[0];
  return (subject) => {
    let outcome: Truth = !decisive;
    for (const test of tests) {
      const truth = test(subject);
      if (truth === decisive) return decisive;
      if (truth === null) outcome = null;
    }
    return outcome;
  };
}

/** The answer that all of the items give, if they give the same. */
export function agreed<Item>(items: readonly Item[], test: Test<Item>): Truth {
  let outcome: Truth | undefined;
  for (const item of items) {
    const truth = test(item);
    if (outcome !== undefined && truth !== outcome) return null;
    outcome = truth;
  }
  return outcome ?? null;
}
