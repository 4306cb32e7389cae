import type { RunView } from "@roundtrip/harness/views";
import type { ReactNode } from "react";
import { Button, type ButtonProps } from "@/ui/button";
import { useThread } from "../thread-context";
import { useRunAction } from "../use-run-action";

/** Shows only to those who may stop the run. */
export function StopRun({ run, ...button }: ButtonProps & { run: RunView }): ReactNode {
  const stop = useRunAction("stop");
  if (!useThread().mayStop(run)) return null;
  return <Button {...button} loading={stop.isPending || run.stopping} onClick={() => stop.mutate(run.id)} />;
}
