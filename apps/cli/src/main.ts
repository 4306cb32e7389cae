import { builtInstallation } from "./installation";
import { runCli } from "./program";

// A reader such as `head` may leave before the end.
process.stdout.on("error", () => {});

const code = await runCli(process.argv.slice(2), process.env, builtInstallation(new URL(".", import.meta.url)));

// An interrupted stage may have left a connection open, so exit rather than wait, once piped output has been written.
process.stdout.write("", () => process.stderr.write("", () => process.exit(code)));
