import { setupState } from "@roundtrip/service";
import { getService } from "@/server/service";

/** For server components only. */
export async function needsAdmin(): Promise<boolean> {
  const state = await setupState.call({ service: await getService(), person: null }, undefined);
  return state.needsAdmin;
}
