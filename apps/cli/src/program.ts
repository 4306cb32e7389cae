import { isOutage, limits, ServiceError } from "@roundtrip/service";
import { Command, Option } from "commander";
import { version } from "../../../package.json";
import { plain } from "./client/terminal";
import { apply } from "./commands/apply";
import { backup } from "./commands/backup";
import { type DoctorOptions, doctor } from "./commands/doctor";
import { printConfig } from "./commands/export";
import { recover } from "./commands/recover";
import { type RestoreOptions, restore } from "./commands/restore";
import { interruptedCode, type RunOptions, run } from "./commands/run";
import { type RunsOptions, request, runs } from "./commands/runs";
import { adopt, rotate } from "./commands/secret";
import { type Role, start } from "./commands/start";
import { type TestOptions, test } from "./commands/test";
import { printNewToken, type TokenOptions } from "./commands/token";
import { readConfig, type Variables } from "./config";
import type { Context } from "./context";
import { Exit, errorMessage, Failure, type Report } from "./failure";
import type { Installation } from "./installation";
import { listedRunsDefault, signalEchoMs } from "./limits";

/** Runs the `roundtrip` command, and returns its exit code. */
export async function runCli(args: string[], env: Variables, installation: Installation): Promise<number> {
  const { signal, impatience } = interruption();
  const context = (report: Report): Context => ({ config: readConfig(env), installation, report, signal, impatience });
  try {
    await program(context, env).parseAsync(args, { from: "user" });
    return 0;
  } catch (error) {
    if (error instanceof Exit) return error.code;
    if (signal.aborted && args[0] === "run") return interruptedCode;
    // Being stopped is how `start` ends, at any stage; any other command has left its work undone.
    if (signal.aborted) return args[0] === "start" ? 0 : 1;
    console.error(explain(error));
    return 1;
  }
}

function program(context: (report: Report) => Context, env: Variables): Command {
  const roundtrip = new Command("roundtrip").description("A self-hosted, multi-user agent service.").version(version);

  roundtrip
    .command("start")
    .description("migrate, then run web, worker and, unless DATABASE_URL is set, the embedded Postgres")
    .addOption(new Option("--only <role>", "run one kind of process").choices(["web", "worker"]))
    .action(({ only }: { only?: Role }) => start(context(console.log), only));

  roundtrip
    .command("apply")
    .description("create or update what a YAML file names, all or nothing")
    .argument("<file>", "the config file")
    .option("--dry-run", "show the changes without saving them", false)
    .action((file: string, { dryRun }: { dryRun: boolean }) => apply(context(console.error), file, { dryRun, env }));

  addOperations(roundtrip, context);
  addClient(roundtrip, () => context(console.error));

  roundtrip
    .command("test")
    .description("run an agent's saved tests, and compare them with the round before")
    .argument("<agent>", "the agent's name")
    .requiredOption("--user <email>", "the reviewer or admin whose rules and budgets apply")
    .option("--model <ref>", "another model, as provider/id")
    .option("--draft <file>", "a config file with another definition of the agent, which is not applied")
    .action((agent: string, options: TestOptions) => test(context(console.error), agent, options, env));

  roundtrip
    .command("token")
    .description("manage API tokens")
    .command("create")
    .description("print a new API token")
    .requiredOption("--user <email>", "the person whom the token acts for")
    .option("--name <name>", "what the token is for, as the lists of tokens show it")
    .option("--days <days>", "how long until it expires", Number, limits.tokenDaysDefault)
    .action((options: TokenOptions) => printNewToken(context(console.error), options));

  roundtrip
    .command("admin")
    .description("manage admins")
    .command("recover")
    .description("make someone an active admin, and print a link with which they choose a password")
    .requiredOption("--user <email>", "the person, who is created if need be")
    .action(({ user }: { user: string }) => recover(context(console.error), user));

  return roundtrip;
}

/** The commands that look after an installation. */
function addOperations(roundtrip: Command, context: (report: Report) => Context): void {
  roundtrip
    .command("export")
    .description("print the configuration as a YAML file for apply, without secrets")
    .action(() => printConfig(context(console.error)));

  roundtrip
    .command("doctor")
    .description("check the installation, and say how to fix what is wrong")
    .option("--verify", "also check every request on record against its hash", false)
    .action((options: DoctorOptions) =>
      doctor(
        context(() => {}),
        options,
      ),
    );

  roundtrip
    .command("backup")
    .description("write all data to a file, also while Roundtrip runs")
    .argument("<file>", "a new file, or - for standard output")
    .action((file: string) => backup(context(console.error), file));

  roundtrip
    .command("restore")
    .description("fill a new data folder or an empty database from a backup")
    .argument("<file>", "the backup, or - for standard input")
    .option("--keep-runs", "let unfinished runs go on; only if the original has not run since the backup", false)
    .action((file: string, options: RestoreOptions) => restore(context(console.error), file, options));

  const secret = roundtrip.command("secret").description("change ROUNDTRIP_SECRET, while Roundtrip is stopped");
  secret
    .command("rotate")
    .description("encrypt the stored credentials with a new secret: ROUNDTRIP_NEW_SECRET, or a generated one")
    .action(() => rotate(context(console.error)));
  secret
    .command("adopt")
    .description("give up a lost secret, and the stored credentials with it, for the present one")
    .action(() => adopt(context(console.error)));
}

const clientHelp = "\nROUNDTRIP_TOKEN holds your API token, and ROUNDTRIP_URL says where Roundtrip is.";
const exitHelp = `
Exit codes: 0 done, 1 refused or unreachable, 2 the run failed, 3 it paused,
4 it waits for an approval, 5 someone stopped it, 130 Ctrl-C stopped it.`;

/** The commands that go through the HTTP API, and so work from any machine. */
function addClient(roundtrip: Command, context: () => Context): void {
  roundtrip
    .command("run")
    .description("send a prompt to an agent, and print its answer as it comes")
    .argument("[prompt...]", "piped text is added to it; with -, that is waited for")
    .option("-a, --agent <name>", "needed if several are open to you")
    .addOption(new Option("-t, --thread <id>", "go on in this thread").conflicts("agent"))
    .option("-m, --model <ref>", "one of the agent's models, as provider/id")
    .option("-e, --effort <level>", "how hard the model thinks, such as low or high")
    .option(
      "-f, --file <path>",
      "a file or folder to add; may be repeated",
      (path, all: string[]) => [...all, path],
      [],
    )
    .option("-o, --out <folder>", "save the files that the run wrote here")
    .option("--json", "print only the finished run, as JSON", false)
    .option("--ask", "read answers to approvals from standard input, though it is no terminal", false)
    .option("--wait", "wait through a pause, and through approvals while nobody is at the prompt", false)
    .addHelpText("after", clientHelp + exitHelp)
    .action((words: string[], options: RunOptions) => run(context(), words, options));

  roundtrip
    .command("runs")
    .description("list the runs that you may see, newest first")
    .option("--status <status>", "such as running, waiting or failed")
    .option("--agent <name>")
    .option("--person <email>")
    .option("--search <words>", "in messages, replies, calls and results")
    .option("--limit <count>", "how many", `${listedRunsDefault}`)
    .option("--json", "print them as a JSON list", false)
    .addHelpText("after", clientHelp)
    .action((options: RunsOptions) => runs(context(), options));

  roundtrip
    .command("request")
    .description("print the exact body of a request that a run sent to its model")
    .argument("<run>", "the run's id")
    .argument("<n>", "the request's number in the run, from 1")
    .option("--reply", "print the provider's reply instead, as it was received", false)
    .addHelpText("after", clientHelp)
    .action((runId: string, n: string, options: { reply: boolean }) => request(context(), runId, n, options));
}

function explain(error: unknown): unknown {
  if (error instanceof Failure || error instanceof ServiceError) return plain(error.message);
  if (!isOutage(error)) return error;
  return `The connection to Postgres was lost (${errorMessage(error).trim().split("\n").at(-1)}); try again when it is back.`;
}

function interruption(): Pick<Context, "signal" | "impatience"> {
  const [first, second] = [new AbortController(), new AbortController()];
  for (const name of ["SIGINT", "SIGTERM"]) process.on(name, () => first.abort());
  first.signal.addEventListener("abort", () => {
    setTimeout(() => process.on("SIGINT", () => second.abort()), signalEchoMs);
  });
  return { signal: first.signal, impatience: second.signal };
}
