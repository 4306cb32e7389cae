import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { ThumbsDown, ThumbsUp } from "lucide-react";
import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import { limits } from "@/features/inspector/limits";
import { Button, IconButton } from "@/ui/button";
import { Dialog } from "@/ui/dialog";
import { messageOf } from "@/ui/errors";
import { Field, Textarea } from "@/ui/field";
import { useTRPC } from "@/ui/trpc";

const thumbs = [
  { thumb: "up", label: "Good answer", Icon: ThumbsUp },
  { thumb: "down", label: "Bad answer", Icon: ThumbsDown },
] as const;

/** The reader's own rating. A thumb counts at once, and one down then asks for a note. Pressed again, it opens its note. */
export function Thumbs({ threadId, runId }: { threadId: string; runId: string }): ReactNode {
  const trpc = useTRPC();
  const queryClient = useQueryClient();
  const mine = useQuery(trpc.ratings.mine.queryOptions({ threadId })).data?.find((rating) => rating.runId === runId);
  const [draft, setDraft] = useState<{ thumb: "up" | "down"; note: string } | null>(null);
  const rate = useMutation(
    trpc.ratings.set.mutationOptions({
      scope: { id: `rating ${runId}` },
      onSuccess: () => queryClient.invalidateQueries(trpc.ratings.pathFilter()),
      onError: (error) => toast.error(messageOf(error)),
    }),
  );
  const close = () => setDraft(null);

  function press(thumb: "up" | "down"): void {
    const isSame = thumb === mine?.thumb;
    if (!isSame) rate.mutate({ runId, thumb });
    if (isSame || thumb === "down") setDraft({ thumb, note: (isSame && mine.note) || "" });
  }

  return (
    <div className="flex">
      {thumbs.map(({ thumb, label, Icon }) => (
        <IconButton
          key={thumb}
          size="sm"
          label={label}
          aria-pressed={thumb === mine?.thumb}
          onClick={() => press(thumb)}
          className="aria-pressed:bg-selected aria-pressed:text-text aria-pressed:[&_svg]:fill-current/25"
        >
          <Icon />
        </IconButton>
      ))}
      {draft && (
        <Dialog open onOpenChange={close} title={draft.thumb === "down" ? "What went wrong?" : "What went well?"}>
          <form
            className="flex flex-col gap-4"
            onSubmit={(event) => {
              event.preventDefault();
              rate.mutate({ runId, ...draft }, { onSuccess: close });
            }}
          >
            <Field
              optional
              label="Note"
              hint="Reviewers see it, and so does everyone who can read the thread. The model never does."
            >
              <Textarea
                rows={3}
                value={draft.note}
                maxLength={limits.noteCharsMax}
                onChange={({ target }) => setDraft({ ...draft, note: target.value })}
              />
            </Field>
            <div className="flex justify-between gap-2">
              <Button variant="ghost" onClick={() => rate.mutate({ runId, thumb: null }, { onSuccess: close })}>
                Take my thumb back
              </Button>
              <Button type="submit" variant="primary">
                Save
              </Button>
            </div>
          </form>
        </Dialog>
      )}
    </div>
  );
}
