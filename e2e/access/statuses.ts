import type { Someone } from "./scene";

export type Statuses = Record<Someone | "nobody", number>;

function statuses(...[admin, reviewer, owner, watcher, joiner, approver, stranger, nobody]: number[]): Statuses {
  return { admin, reviewer, owner, watcher, joiner, approver, stranger, nobody };
}

// biome-ignore format: a table reads best in columns
export const may = {
  //                       admin reviewer owner watcher joiner approver stranger nobody
  anyone:         statuses(200,  200,     200,  200,    200,   200,     200,     200),
  scraperOnly:    statuses(401,  401,     401,  401,    401,   401,     401,     401),
  noLonger:       statuses(409,  409,     409,  409,    409,   409,     409,     409),
  signedIn:       statuses(200,  200,     200,  200,    200,   200,     200,     401),
  theOwnersOwn:   statuses(409,  409,     200,  409,    409,   409,     409,     401),
  admins:         statuses(200,  403,     403,  403,    403,   403,     403,     401),
  overseers:      statuses(200,  200,     403,  403,    403,   403,     403,     401),
  team:           statuses(404,  404,     404,  404,    200,   404,     404,     401),
  teamOrAdmin:    statuses(200,  404,     404,  404,    200,   404,     404,     401),
  readers:        statuses(200,  200,     200,  200,    200,   404,     404,     401),
  overseersIn:    statuses(200,  200,     403,  403,    403,   404,     404,     401),
  writers:        statuses(403,  403,     200,  403,    200,   404,     404,     401),
  teamWriters:    statuses(403,  403,     404,  403,    200,   404,     404,     401),
  owner:          statuses(403,  403,     200,  403,    403,   404,     404,     401),
  ownerOrAdmin:   statuses(200,  403,     200,  403,    403,   404,     404,     401),
  concerned:      statuses(200,  200,     200,  200,    200,   200,     404,     401),
  approver:       statuses(403,  403,     403,  403,    403,   200,     404,     401),
  requester:      statuses(403,  403,     200,  403,    403,   403,     404,     401),
  answerParties:  statuses(200,  404,     200,  404,    404,   200,     404,     401),
  seeTheSchedule: statuses(200,  200,     200,  404,    404,   404,     404,     401),
  shapeIt:        statuses(403,  403,     200,  404,    404,   404,     404,     401),
  haltIt:         statuses(200,  403,     200,  404,    404,   404,     404,     401),
  listTheTokens:  statuses(200,  403,     200,  403,    403,   403,     403,     401),
  revokeTheToken: statuses(200,  404,     200,  404,    404,   404,     404,     401),
};
