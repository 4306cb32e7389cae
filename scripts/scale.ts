/** How many times its usual amount of data a benchmark makes: its first argument, or 1. */
export function scaleArgument(): number {
  const scale = Number(process.argv[2] ?? 1);
  if (Number.isInteger(scale) && scale >= 1 && scale <= 100) return scale;
  console.error(`The scale must be a whole number from 1 to 100, and "${process.argv[2]}" is not.`);
  process.exit(2);
}
