export const pollMs = 50;
export const probeTimeoutMs = 5_000;
/** Above the 5 s that the health check takes to report a database that has frozen. */
export const healthTimeoutMs = 10_000;

/** Long enough for Postgres to replay its log after a crash on a slow disk. */
export const readyTimeoutMs = 120_000;
/** How long a command waits for another one that has the embedded Postgres. */
export const claimTimeoutMs = 300_000;
/** How long `start --only worker` waits for a web process that was launched at the same moment. */
export const ownerTimeoutMs = 5_000;
/** How long `start` waits for an external Postgres or Redis, which may have been launched at the same moment. */
export const serverWaitMs = 10_000;
export const serverRetryMs = 500;
export const commandTimeoutMs = 600_000;
export const commandOutputBytesMax = 64 * 1024 * 1024;

export const restartDelayMsMin = 250;
export const restartDelayMsMax = 30_000;
/** A process that ran this long was healthy, so its next restart is quick again. */
export const healthyAfterMs = 60_000;

/** On top of ROUNDTRIP_SHUTDOWN_SECONDS, before a process is killed. A worker ends itself within 5 s. */
export const shutdownMarginMs = 7_000;
/** Under npm, one Ctrl-C arrives twice. A second one counts only after this long. */
export const signalEchoMs = 1_000;
/** How long an event stream has to end by itself in a shutdown. */
export const streamGraceMs = 1_000;
export const postgresGraceMs = 30_000;

/** Every web process and worker holds a few pools and listeners; this leaves room for about ten of them. */
export const postgresConnectionsMax = 400;
export const postgresMajorMin = 14;

/** Connections that may wait for the web process to accept them. Linux's own cap is the same by default. */
export const pendingConnectionsMax = 4_096;

export const testPollMs = 500;

/** How often a run that is held up is looked at again. */
export const runPollMs = 500;
/** For how long a client goes on trying while the service is away, or asks it to slow down. */
export const reconnectForMs = 90_000;
export const reconnectMs = 1_000;
/** Three times the interval of the event stream's keep-alive. */
export const streamSilenceMs = 30_000;
/** How long Ctrl-C waits to see the run stopped. */
export const stopWaitMs = 15_000;
export const uploadsAtOnce = 4;
export const listedRunsDefault = 20;
export const pageItems = 100;
/** How long a prompt that was given as an argument waits for piped text to begin. */
export const pipeWaitMs = 2_000;

export const secretCharsMin = 16;
/** Below this, `doctor` warns. */
export const freeDiskBytesMin = 2 ** 30;
/** `doctor` warns when Postgres's connections are this full. */
export const connectionsShareMax = 0.8;
export const damagedThreadsShownMax = 10;
