import type { Config } from "./config";
import type { Progress } from "./failure";
import type { Installation } from "./installation";

/** Everything that a command is given. */
export interface Context extends Progress {
  config: Config;
  installation: Installation;
  /** Aborted by a second Ctrl-C. */
  impatience: AbortSignal;
}
