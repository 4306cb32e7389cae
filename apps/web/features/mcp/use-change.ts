import { type UseMutationResult, useMutation, useQueryClient } from "@tanstack/react-query";
import { type Outputs, useTRPC } from "@/ui/trpc";

export type McpConnector = Outputs["mcp"]["get"];
export type McpTool = McpConnector["tools"][number];

/** A change that answers with the connector as it now is. Changes to one connector are sent in order. */
export function useChange<Input = void>(
  send: (input: Input) => Promise<McpConnector>,
  { inOrder = true } = {},
): UseMutationResult<McpConnector, Error, Input> {
  const trpc = useTRPC();
  const queryClient = useQueryClient();
  return useMutation({
    mutationFn: send,
    scope: inOrder ? { id: "mcp" } : undefined,
    onSuccess(connector) {
      queryClient.setQueryData(trpc.mcp.get.queryKey({ name: connector.name }), connector);
      void queryClient.invalidateQueries(trpc.connectors.list.queryFilter());
      void queryClient.invalidateQueries(trpc.agents.options.queryFilter());
      void queryClient.invalidateQueries(trpc.credentials.list.queryFilter());
    },
    // After a conflict, this fetches what the other admin or the server did.
    onError: () => queryClient.invalidateQueries(trpc.mcp.get.queryFilter()),
  });
}
