import { useRouter } from "next/navigation";
import { type ReactNode, useEffect } from "react";
import { usePerson } from "@/features/shell/person";
import { CountBadge } from "@/ui/count-badge";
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

  return <CountBadge count={waiting} meaning="waiting" />;
}
