import { type UseQueryResult, useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import { readDraft, writeDraft } from "@/features/chat/composer/drafts";
import { usePerson } from "@/features/shell/person";
import { Button, IconButton } from "@/ui/button";
import { messageOf } from "@/ui/errors";
import { Field, Textarea } from "@/ui/field";
import { formatDateTime } from "@/ui/format";
import { ErrorState, ListSkeleton } from "@/ui/states";
import { type Outputs, useTRPC } from "@/ui/trpc";
import { limits } from "../limits";
import { select } from "../view";

export function useComments(runId: string): UseQueryResult<Outputs["comments"]["list"], unknown> {
  return useQuery(useTRPC().comments.list.queryOptions({ runId }, { refetchInterval: limits.remarksPollMs }));
}

export function Comments({ runId, n }: { runId: string; n: number }): ReactNode {
  const trpc = useTRPC();
  const queryClient = useQueryClient();
  const me = usePerson();
  const comments = useComments(runId);
  const draftKey = `comment ${runId} ${n}`;
  const [text, setText] = useState(() => readDraft(draftKey));
  const refresh = () => queryClient.invalidateQueries(trpc.comments.list.queryFilter({ runId }));
  const add = useMutation(trpc.comments.add.mutationOptions({ onSuccess: () => refresh().then(() => write("")) }));
  const remove = useMutation(
    trpc.comments.delete.mutationOptions({ onSettled: refresh, onError: (error) => toast.error(messageOf(error)) }),
  );

  function write(draft: string): void {
    setText(draft);
    writeDraft(draftKey, draft);
  }

  if (!comments.data) {
    return comments.isError ? (
      <ErrorState error={comments.error} onRetry={comments.refetch} />
    ) : (
      <ListSkeleton label="Loading the comments" />
    );
  }
  return (
    <>
      <ul aria-label="Comments">
        {comments.data.items
          .filter(({ request }) => request === n)
          .map(({ id, person, text, at }) => (
            <li key={id} className="border-b px-4 py-2">
              <div className="flex min-h-6 items-center gap-2 text-meta text-text-3">
                <span className="truncate font-medium text-text-2">{person}</span>
                <span className="mr-auto shrink-0">{formatDateTime(at)}</span>
                {(person === me.email || me.role === "admin") && (
                  <IconButton
                    size="sm"
                    label="Delete the comment"
                    onClick={() => remove.mutate({ runId, commentId: id })}
                  >
                    <Trash2 />
                  </IconButton>
                )}
              </div>
              <p className="whitespace-pre-wrap wrap-anywhere">{text}</p>
            </li>
          ))}
      </ul>
      <form
        className="flex flex-col gap-2 px-4 py-3"
        onSubmit={(event) => {
          event.preventDefault();
          add.mutate({ runId, n, text });
        }}
      >
        <Field
          label={`Comment on request ${n}`}
          hint="Everyone who can read the thread sees it. The model never does."
          error={add.error ? messageOf(add.error) : undefined}
        >
          {/* Selecting the request keeps a live run from moving on under the writer. */}
          <Textarea
            rows={3}
            value={text}
            maxLength={limits.commentCharsMax}
            onFocus={() => select({ request: n })}
            onChange={({ target }) => write(target.value)}
          />
        </Field>
        <Button type="submit" variant="primary" className="self-end" loading={add.isPending}>
          Comment
        </Button>
      </form>
    </>
  );
}
