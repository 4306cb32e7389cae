import { Bell, BellRing } from "lucide-react";
import { type ReactNode, useSyncExternalStore } from "react";
import { toast } from "sonner";
import { usePerson } from "@/features/shell/person";
import { Button } from "@/ui/button";
import { isNotifying, startNotifying, stopNotifying, watchNotifying } from "./notifications";
import { useNews } from "./queries";

export function NotifyButton(): ReactNode {
  const { id } = usePerson();
  const known = useNews()?.news ?? [];
  const isOn = useSyncExternalStore(
    watchNotifying,
    () => isNotifying(id),
    () => false,
  );

  async function toggle(): Promise<void> {
    if (isOn) return stopNotifying(id);
    const obstacle = await startNotifying(id, known);
    if (obstacle) toast.error(obstacle);
  }

  return (
    <Button aria-pressed={isOn} className="aria-pressed:bg-selected" onClick={toggle}>
      {isOn ? <BellRing /> : <Bell />}
      {isOn ? "Notifying" : "Notify me"}
    </Button>
  );
}
