import type { ReactNode } from "react";
import { formatCount, formatTokens } from "@/ui/format";
import { Notice } from "@/ui/notice";
import type { Report } from "./view";
import { formatShare, formatSum } from "./words";

export function Totals({ totals }: Pick<Report, "totals">): ReactNode {
  const { microUsd, requests, tokens, savedMicroUsd, estimatedRequests, unpricedRequests } = totals;
  const usd = (amount: number): string => formatSum(amount, "usd");
  const priced = requests - unpricedRequests;
  return (
    <>
      <dl className="grid grid-cols-2 gap-px overflow-hidden rounded-lg border bg-line md:grid-cols-4">
        <Total name="Spend" value={usd(microUsd)}>
          {estimatedRequests > 0
            ? `${usd(totals.estimatedMicroUsd)} estimated, for ${formatCount(estimatedRequests, "request")} with no final count`
            : "None of it estimated"}
        </Total>
        <Total name="Requests" value={formatTokens(requests)}>
          {priced > 0 ? `${usd(Math.round(microUsd / priced))} on average` : "None with a price"}
        </Total>
        <Total name="Tokens" value={formatSum(tokens, "tokens")}>
          {formatShare(totals.cachedTokens, tokens)} read from the cache, {formatShare(totals.outputTokens, tokens)}{" "}
          replies
        </Total>
        <Total name="Saved by caching" value={usd(savedMicroUsd)}>
          {savedMicroUsd < 0
            ? "Writing cost more than reading saved"
            : `Without it, the spend would be ${usd(microUsd + savedMicroUsd)}`}
        </Total>
      </dl>
      {unpricedRequests > 0 && (
        <Notice>
          The spend leaves out {formatCount(unpricedRequests, "request")} to a model that had no price. An admin can set
          one under Admin, Prices.
        </Notice>
      )}
    </>
  );
}

function Total({ name, value, children }: { name: string; value: string; children: ReactNode }): ReactNode {
  return (
    <div className="flex flex-col gap-0.5 bg-bg px-3 py-3 sm:px-4">
      <dt className="text-meta text-text-2">{name}</dt>
      <dd className="font-semibold text-xl tracking-tight wrap-anywhere">{value}</dd>
      <dd className="text-meta text-text-3">{children}</dd>
    </div>
  );
}
