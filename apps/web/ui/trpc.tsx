"use client";

import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import {
  createTRPCClient,
  httpBatchLink,
  httpSubscriptionLink,
  splitLink,
  type TRPCClient,
  type TRPCLink,
} from "@trpc/client";
import type { inferRouterInputs, inferRouterOutputs } from "@trpc/server";
import { tap } from "@trpc/server/observable";
import { createTRPCContext } from "@trpc/tanstack-react-query";
import { useRouter } from "next/navigation";
import { type ReactNode, useEffect, useState } from "react";
import { toast } from "sonner";
import type { AppRouter } from "@/server/trpc/router";
import { isOutage, statusOf } from "./errors";
import { limits } from "./limits";
import { signInPath } from "./paths";

export type Inputs = inferRouterInputs<AppRouter>;
export type Outputs = inferRouterOutputs<AppRouter>;

type Navigate = (path: string) => void;

const { TRPCProvider, useTRPC, useTRPCClient } = createTRPCContext<AppRouter>();

export { useTRPC, useTRPCClient };

export function ApiProvider({ children }: { children: ReactNode }): ReactNode {
  const [queryClient] = useState(createQueryClient);
  const router = useRouter();
  // Not a page load, which would set off the warning about unsaved edits once for each refused call.
  const [trpcClient] = useState(() => createClient((path) => router.replace(path)));
  useOutageRecovery(queryClient);
  return (
    <QueryClientProvider client={queryClient}>
      <TRPCProvider trpcClient={trpcClient} queryClient={queryClient}>
        {children}
      </TRPCProvider>
    </QueryClientProvider>
  );
}

/** Whatever is on screen and failed in an outage keeps trying, so that the page comes back with the server. */
function useOutageRecovery(queryClient: QueryClient): void {
  useEffect(() => {
    const timer = setInterval(() => {
      if (document.hidden) return;
      void queryClient.refetchQueries({
        type: "active",
        fetchStatus: "idle",
        predicate: ({ state }) => isOutage(state.error),
      });
    }, limits.outagePollMs);
    return () => clearInterval(timer);
  }, [queryClient]);
}

function createQueryClient(): QueryClient {
  return new QueryClient({
    defaultOptions: {
      // A browser that reports being offline can still reach a server on the same machine.
      queries: {
        networkMode: "always",
        refetchOnReconnect: true,
        staleTime: limits.queryFreshMs,
        retry: isWorthRetrying,
      },
      mutations: { networkMode: "always" },
    },
  });
}

function isWorthRetrying(failures: number, error: unknown): boolean {
  const status = statusOf(error);
  return failures < limits.queryRetriesMax && (status === undefined || status >= 500);
}

function createClient(navigate: Navigate): TRPCClient<AppRouter> {
  const url = "/api/trpc";
  return createTRPCClient<AppRouter>({
    links: [
      signInLink(navigate),
      splitLink({
        condition: (operation) => operation.type === "subscription",
        true: httpSubscriptionLink({ url }),
        false: httpBatchLink({ url, maxURLLength: limits.batchUrlCharsMax }),
      }),
    ],
  });
}

/** A link rather than a query-cache hook, so that subscriptions and direct calls are covered too. */
function signInLink(navigate: Navigate): TRPCLink<AppRouter> {
  function leaveIfSignedOut(error: unknown): void {
    const { pathname, search } = window.location;
    if (statusOf(error) !== 401 || pathname === "/sign-in") return;
    toast("Your sign-in has ended. Sign in again to go on.", { id: "signed out" });
    navigate(signInPath(pathname + search));
  }
  return () =>
    ({ op, next }) =>
      next(op).pipe(tap({ error: leaveIfSignedOut }));
}
