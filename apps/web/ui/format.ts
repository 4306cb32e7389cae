// One locale, so that the server and every browser write a figure the same way.
const locale = "en-US";
const whole = new Intl.NumberFormat(locale, { maximumFractionDigits: 0 });
const compact = new Intl.NumberFormat(locale, { notation: "compact", maximumFractionDigits: 1 });
const dateTime = new Intl.DateTimeFormat(locale, { dateStyle: "medium", timeStyle: "short" });

type Moment = Date | string | number;

/** 6,615 */
export function formatTokens(tokens: number): string {
  return whole.format(tokens);
}

/** 200K, 1M */
export function formatTokensShort(tokens: number): string {
  return compact.format(tokens);
}

/** 1 request, 3 requests */
export function formatCount(count: number, one: string, many = `${one}s`): string {
  return `${whole.format(count)} ${count === 1 ? one : many}`;
}

/** $0.0062, $1.16. A cost too small to show never reads as free. */
export function formatMicroUsd(microUsd: number): string {
  if (microUsd > 0 && microUsd < 100) return "<$0.0001";
  const digits = microUsd === 0 || microUsd >= 999_950 ? 2 : 4;
  return `$${(microUsd / 1e6).toLocaleString(locale, { minimumFractionDigits: digits, maximumFractionDigits: digits })}`;
}

/** For "at least" and "up to", which rounding to the nearest digit would make untrue. */
export function formatMicroUsdBound(microUsd: number, towards: "up" | "down"): string {
  const step = microUsd >= 1e6 ? 10_000 : 100;
  return formatMicroUsd((towards === "up" ? Math.ceil : Math.floor)(microUsd / step) * step);
}

/** $2.00, $0.125: dollars per million tokens, with every digit. */
export function formatRate(usd: number): string {
  return `$${usd.toLocaleString(locale, { minimumFractionDigits: 2, maximumFractionDigits: 6 })}`;
}

/** 180 ms, 4.1 s, 2 min 14 s, 1 h 5 min */
export function formatDuration(ms: number): string {
  if (ms < 999.5) return `${Math.max(0, Math.round(ms))} ms`;
  if (ms < 59_950) return `${(ms / 1000).toFixed(1)} s`;
  const seconds = Math.round(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes} min ${seconds % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** 512 B, 1.5 KB, 25 MB, in steps of 1,024. */
export function formatBytes(bytes: number): string {
  let size = bytes;
  for (const unit of ["B", "KB", "MB"]) {
    if (size < 1023.5) return `${Number(size.toFixed(size < 10 ? 1 : 0))} ${unit}`;
    size /= 1024;
  }
  return `${Number(size.toFixed(1))} GB`;
}

const ageUnits = [
  { name: "year", short: "y", ms: 365 * 86_400_000 },
  { name: "month", short: "mo", ms: 30 * 86_400_000 },
  { name: "day", short: "d", ms: 86_400_000 },
  { name: "hour", short: "h", ms: 3_600_000 },
  { name: "minute", short: "m", ms: 60_000 },
];

function ageOf(moment: Moment, now: number): { count: number; name: string; short: string } | undefined {
  const ms = now - new Date(moment).getTime();
  const unit = ageUnits.find((candidate) => ms >= candidate.ms);
  return unit && { ...unit, count: Math.floor(ms / unit.ms) };
}

/** now, 2m, 3h, 1d: for narrow columns. */
export function formatAge(moment: Moment, now = Date.now()): string {
  const age = ageOf(moment, now);
  return age ? `${age.count}${age.short}` : "now";
}

/** just now, 2 minutes ago */
export function formatRelativeTime(moment: Moment, now = Date.now()): string {
  const age = ageOf(moment, now);
  return age ? `${formatCount(age.count, age.name)} ago` : "just now";
}

/** Mar 12, 2026, 4:05 PM, in the reader's time zone. */
export function formatDateTime(moment: Moment): string {
  return dateTime.format(new Date(moment));
}
