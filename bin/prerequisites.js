/** Ends the process with advice if Roundtrip cannot run here. It keeps to syntax that old versions of Node can load. */
export function requirePrerequisites() {
  const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
  if (major < 20 || (major === 20 && minor < 19)) {
    fail(
      `Roundtrip needs Node 20.19 or later and this is ${process.versions.node}; install one from https://nodejs.org.`,
    );
  }
  if (process.platform === "win32") fail("Roundtrip needs Linux or macOS; on Windows, run it inside WSL.");
}

/** @param {string} sentence */
export function fail(sentence) {
  console.error(sentence);
  process.exit(1);
}
