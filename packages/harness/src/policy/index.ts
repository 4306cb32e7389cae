export { FileRules, subjectOf } from "./file-rules";
export { matchesGlob } from "./glob";
export { ban, explain, type Judgement, judge, type Subject } from "./judge";
export { inForce, type Match, rulesOn } from "./match";
export { type Conditions, type MatcherName, type Matchers, matcherNames, meets, type Scalar } from "./matchers";
export {
  type Effect,
  type FileSubject,
  fileSubjects,
  givesLeave,
  isConditional,
  isFileRule,
  narrowedTo,
  type Rule,
  strictness,
  suits,
  type Traits,
  unconditional,
} from "./rule";
export { hostOf, normalPath } from "./spelling";
export { valuesAt } from "./values";
