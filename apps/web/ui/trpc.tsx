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
import { type ReactNode, useState } from "react";
import type { AppRouter } from "@/server/trpc/router";
import { statusOf } from "./errors";
import { limits } from "./limits";
import { signInPath } from "./paths";

export type Inputs = inferRouterInputs<AppRouter>;
export type Outputs = inferRouterOutputs<AppRouter>;

const { TRPCProvider, useTRPC, useTRPCClient } = createTRPCContext<AppRouter>();

export { useTRPC, useTRPCClient };

export function ApiProvider({ children }: { children: ReactNode }): ReactNode {
  const [queryClient] = useState(createQueryClient);
  const [trpcClient] = useState(createClient);
  return (
    <QueryClientProvider client={queryClient}>
      <TRPCProvider trpcClient={trpcClient} queryClient={queryClient}>
        {children}
      </TRPCProvider>
    </QueryClientProvider>
  );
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

function createClient(): TRPCClient<AppRouter> {
  const url = "/api/trpc";
  return createTRPCClient<AppRouter>({
    links: [
      signInLink,
      splitLink({
        condition: (operation) => operation.type === "subscription",
        true: httpSubscriptionLink({ url }),
        false: httpBatchLink({ url, maxURLLength: limits.batchUrlCharsMax }),
      }),
    ],
  });
}

/** A link rather than a query-cache hook, so that subscriptions and direct calls are covered too. */
const signInLink: TRPCLink<AppRouter> =
  () =>
  ({ op, next }) =>
    next(op).pipe(tap({ error: leaveIfSignedOut }));

function leaveIfSignedOut(error: unknown): void {
  const { pathname, search } = window.location;
  if (statusOf(error) !== 401 || pathname === "/sign-in" || pathname === "/setup") return;
  window.location.assign(signInPath(pathname + search));
}
