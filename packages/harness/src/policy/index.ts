export { matchesGlob } from "./glob";
export {
  ban,
  bearsOnFiles,
  explain,
  type Judgement,
  judge,
  judgeReading,
  type Match,
  rulesOn,
  type Subject,
  strictness,
  subjectOf,
} from "./judge";
export {
  type Conditions,
  type MatcherName,
  type Matchers,
  matcherNames,
  meets,
  type Scalar,
} from "./matchers";
export { type Effect, type FileSubject, fileSubjects, isConditional, isFileRule, type Rule } from "./rule";
export { hostOf, normalPath } from "./spelling";
export { valuesAt } from "./values";
