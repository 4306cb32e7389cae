import { type ChildProcess, spawn } from "node:child_process";
import { existsSync, lstatSync, readlinkSync } from "node:fs";
import { limits } from "../../limits";
import { type Command, guestEnvironment, workspaceRoot } from "../engine";

/** The system's own programs, and no more: /usr/local, /usr/src and /opt are where people put services like this one. */
const system = [
  ...["bin", "sbin", "lib", "lib32", "lib64"].flatMap((name) => [`/${name}`, `/usr/${name}`]),
  ...["/usr/libexec", "/usr/share", "/etc/alternatives", "/etc/ld.so.cache"],
];

export const scriptPath = "/run/command";
export const channels = { files: 0, output: 1, errors: 2, aftermath: 3, control: 4, info: 5 } as const;

/**
 * Runs inside the sandbox, around the command. It takes the files as a tar archive, says that it is ready and waits for
 * the word. After the command it waits for the word again, and then sends another archive: every file that is new or
 * touched, and lists of what else happened.
 * The command can tamper with all this, and gains nothing, since what comes out is checked like any other change.
 */
const supervisor = String.raw`
  tar -xf - -C / --no-same-owner 2>/dev/null
  set -eo pipefail
  cd ${workspaceRoot}
  list() { (cd / && find ${workspaceRoot.slice(1)} -type f -printf '%i %C@ %T@ %s %p\0' | LC_ALL=C sort -z); }
  list >/run/before
  mkfifo /run/output
  echo >&4 && read -r -u 4

  cat /run/output & relay=$!
  status=0
  (ulimit -u "$1" -d "$2" -c 0 && exec bash ${scriptPath}) </dev/null >/run/output 2>&1 3>&- 4>&- || status=$?
  for process in /proc/[0-9]*; do
    case "${"$"}{process#/proc/}" in 1 | $$ | "$relay") ;; *) kill -KILL "${"$"}{process#/proc/}" 2>/dev/null || true ;; esac
  done
  wait "$relay"
  echo >&4 && read -r -u 4

  cd /
  mkdir -p ${workspaceRoot}
  find ${workspaceRoot} \( -type d ! -perm -u+rx -o -type f ! -perm -u+r \) -exec chmod u+rX {} \;
  list >/run/after
  paths() { LC_ALL=C comm -z "$1" /run/before /run/after | LC_ALL=C cut -z -d ' ' -f 5-; }
  paths -23 >/run/gone
  find ${workspaceRoot.slice(1)} ! -type f ! -type d -print0 >/run/skipped
  echo "$status" >/run/status
  paths -13 | tar -cf - --format=posix --hard-dereference --null -T - run/gone run/skipped run/status >&3`;

const nobody = { uid: 65_534, gid: 65_534 };
const pageBytes = 4_096;

export function findBubblewrap(): string | undefined {
  return ["/usr/bin/bwrap", "/bin/bwrap", "/usr/local/bin/bwrap"].find((path) =>
    existsSync(/*turbopackIgnore: true*/ path),
  );
}

export function startSandbox(bwrap: string, { filesBytes, memoryBytes }: Command): ChildProcess {
  const rootBytes = filesBytes + limits.shellEntriesMax * pageBytes * 0.2 + limits.shellScratchBytes;
  const options = [
    ["--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL", "--die-with-parent", "--new-session"],
    ["--hostname", "shell", "--info-fd", channels.info, "--clearenv"],
    Object.entries(guestEnvironment).flatMap((variable) => ["--setenv", ...variable]),
    ["--setenv", "PYTHONDONTWRITEBYTECODE", "1"],
    // Everything that can be written is in memory and of a fixed size, so the host's disk cannot fill.
    ["--size", Math.ceil(rootBytes), "--tmpfs", "/", ...systemFolder("/run"), "--dir", "/tmp"],
    system.flatMap(bound),
    ["--proc", "/proc", "--dev", "/dev", ...systemFolder("/dev/shm"), "--remount-ro", "/dev"],
    // The kernel's own limits stand behind the watch, which only looks now and then.
    ["bash", "-c", supervisor, "supervisor", 4 * limits.shellProcessesMax, (2 * memoryBytes) / 1024],
  ];
  return spawn(bwrap, options.flat().map(String), {
    cwd: "/",
    env: {} as NodeJS.ProcessEnv,
    // The kernel does not count root's processes, whichever namespace they are in.
    ...(process.getuid?.() === 0 && nobody),
    // Or a Ctrl-C in the service's terminal would reach it.
    detached: true,
    stdio: Object.values(channels).map(() => "pipe"),
  });
}

function systemFolder(path: string): string[] {
  return ["--size", `${limits.shellSystemFolderBytes}`, "--tmpfs", path];
}

function bound(path: string): string[] {
  const found = lstatSync(/*turbopackIgnore: true*/ path, { throwIfNoEntry: false });
  if (!found) return [];
  return found.isSymbolicLink()
    ? ["--symlink", readlinkSync(/*turbopackIgnore: true*/ path), path]
    : ["--ro-bind", path, path];
}
