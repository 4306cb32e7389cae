"use client";

import { useQuery } from "@tanstack/react-query";
import { ArrowRight } from "lucide-react";
import Link from "next/link";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { DemoBadge } from "@/features/agents/demo-badge";
import { ConnectForm } from "@/features/providers/connect-form";
import { Button } from "@/ui/button";
import { firstBudgetsPath, newThreadPath } from "@/ui/paths";
import { SoloPage } from "@/ui/solo-page";
import { useTRPC } from "@/ui/trpc";
import { Steps } from "./steps";

export function ModelStep(): ReactNode {
  const router = useRouter();
  return (
    <SoloPage
      title="Connect a model"
      description="Roundtrip creates an Assistant on it, for your first chat."
      aside={<Steps current="Model" />}
      footer={<DemoOffer />}
    >
      <ConnectForm onAgent={(agent) => router.replace(firstBudgetsPath(agent))} />
    </SoloPage>
  );
}

function DemoOffer(): ReactNode {
  const agents = useQuery(useTRPC().agents.list.queryOptions());
  const demo = agents.data?.find((agent) => agent.isDemo && agent.usable);
  if (agents.isPending) return null;
  if (!demo) {
    return (
      <Button asChild variant="ghost" className="self-center">
        <Link href="/">Skip for now</Link>
      </Button>
    );
  }
  return (
    <section className="flex flex-col items-start gap-3 rounded-lg border bg-bg px-5 py-4 sm:flex-row sm:items-center sm:px-7">
      <div className="flex flex-col gap-1">
        <div className="flex flex-wrap items-center gap-2">
          <h2 className="font-medium">No key at hand?</h2>
          <DemoBadge />
        </div>
        <p className="text-text-3">Scripted replies, real tools, no cost. Connect a model later, under Agents.</p>
      </div>
      <Button asChild>
        <Link href={newThreadPath(demo.name)}>
          Try the demo
          <ArrowRight />
        </Link>
      </Button>
    </section>
  );
}
