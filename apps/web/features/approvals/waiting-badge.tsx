import { useRouter } from "next/navigation";
import { type ReactNode, useEffect } from "react";
import { usePerson } from "@/features/shell/person";
import { limits } from "./limits";
import { announce } from "./notifications";
import { useNews } from "./queries";

/** The number of calls that wait for this person. It is on every page, so it also raises their notifications. */
export function WaitingBadge(): ReactNode {
  const { id } = usePerson();
  const { push } = useRouter();
  const { waiting = 0, news } = useNews() ?? {};
  useEffect(() => {
    if (news) void announce(id, news, push);
  }, [id, news, push]);

  if (waiting === 0) return null;
  return (
    <span className="grid h-4 min-w-4 place-items-center rounded-full bg-waiting px-1 font-semibold text-axis text-on-accent tabular-nums">
      {waiting > limits.badgeCountMax ? `${limits.badgeCountMax}+` : waiting}
      <span className="sr-only"> waiting</span>
    </span>
  );
}
