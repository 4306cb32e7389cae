/** For code that is loaded on first use, and is gone by then because another build has taken its place. */
export const notLoadedMessage = "Roundtrip's own files were changed while it ran. An admin must restart it.";
