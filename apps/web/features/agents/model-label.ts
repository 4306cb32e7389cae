export const demoModelLabel = "Demo model (script)";

export function isDemoModel(ref: string): boolean {
  return ref.startsWith("demo/");
}

export function modelLabel(ref: string): string {
  return isDemoModel(ref) ? demoModelLabel : ref;
}
