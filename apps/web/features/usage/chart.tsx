import type { ReactNode } from "react";
import { Bar, CartesianGrid, ComposedChart, Line, ResponsiveContainer, Tooltip, XAxis, YAxis } from "recharts";
import { type Series, Swatch, seriesOf } from "./series";
import type { Report } from "./view";
import { formatAxis, formatDays, formatSum, formatTick } from "./words";

const axis = { axisLine: false, tickLine: false, tick: { fill: "var(--color-text-3)", fontSize: 11 } };

/** Stacked bars, except for groups: they do not add up, so each gets a line, or on a single day a bar of its own. */
export function Chart({ report }: { report: Report }): ReactNode {
  const { periods, unit, interval, by } = report;
  const series = seriesOf(report);
  const hasLines = by === "group" && periods.length > 1;
  return (
    <ResponsiveContainer>
      <ComposedChart
        data={periods}
        margin={{ top: 10, right: 8, bottom: 0, left: 0 }}
        barCategoryGap="14%"
        aria-label={`${unit === "usd" ? "Spend" : "Tokens"} per ${interval}, by ${by}. The arrow keys read each ${interval}.`}
      >
        <CartesianGrid vertical={false} stroke="var(--color-line)" />
        <XAxis
          {...axis}
          dataKey="from"
          scale="band"
          interval="equidistantPreserveStart"
          minTickGap={28}
          tickFormatter={(day) => formatTick(day, interval)}
        />
        <YAxis
          {...axis}
          width="auto"
          niceTicks="snap125"
          allowDecimals={false}
          tickFormatter={(amount) => formatAxis(amount, unit)}
        />
        <Tooltip
          isAnimationActive={false}
          cursor={{ stroke: "var(--color-control)", strokeDasharray: "3 3" }}
          content={({ active, label }) => <Reading report={report} series={series} day={active ? label : undefined} />}
        />
        {series.map(({ color, amountIn }) =>
          hasLines ? (
            <Line
              key={color}
              dataKey={amountIn}
              stroke={color}
              strokeWidth={2}
              dot={false}
              activeDot={{ stroke: "var(--color-bg)" }}
              isAnimationActive={false}
            />
          ) : (
            <Bar
              key={color}
              dataKey={amountIn}
              stackId={by === "group" ? undefined : "all"}
              fill={color}
              maxBarSize={64}
              isAnimationActive={false}
            />
          ),
        )}
      </ComposedChart>
    </ResponsiveContainer>
  );
}

function Reading({ report, series, day }: { report: Report; series: Series[]; day: unknown }): ReactNode {
  const period = report.periods.find(({ from }) => from === day);
  return (
    <div role="status" aria-atomic>
      {period && (
        <div className="flex w-64 flex-col gap-1 rounded-lg border bg-bg p-2.5 text-meta shadow-lg">
          <p className="flex justify-between gap-3 font-medium">
            {formatDays(period)} <span>{formatSum(period.total, report.unit)}</span>
          </p>
          {series.map(({ name, color, amountIn }) => (
            <p key={color} className="flex items-center gap-1.5 text-text-2">
              <Swatch color={color} />
              <span className="mr-auto truncate">{name}</span> {formatSum(amountIn(period), report.unit)}
            </p>
          ))}
        </div>
      )}
    </div>
  );
}
