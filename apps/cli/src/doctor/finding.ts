/** One line of `roundtrip doctor`. Unless it is `ok`, its text names the fix. */
export interface Finding {
  verdict: "ok" | "warn" | "fail";
  subject: string;
  text: string;
}

export function about(subject: string): Record<Finding["verdict"], (text: string) => Finding> {
  return {
    ok: (text) => ({ verdict: "ok", subject, text }),
    warn: (text) => ({ verdict: "warn", subject, text }),
    fail: (text) => ({ verdict: "fail", subject, text }),
  };
}
