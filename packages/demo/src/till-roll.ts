const goods = [
  ["rye loaf", 550],
  ["wild garlic focaccia", 600],
  ["rhubarb and custard tart", 450],
  ["lemon and poppy seed loaf", 750],
  ["cinnamon bun", 325],
] as const;
const days = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat"];
const salesPerDay = 20;

/** A week of sales, long enough that a few fill a small window. */
export function tillRoll(week: number): string {
  const lines = days.flatMap((day, dayIndex) =>
    Array.from({ length: salesPerDay }, (_, sale) => {
      const turn = week * 7 + dayIndex * 3 + sale * sale;
      const [name, cents] = goods[turn % goods.length] ?? goods[0];
      const count = 1 + (turn % 3);
      const time = `${String(7 + Math.floor(sale / 2)).padStart(2, "0")}:${sale % 2 ? 35 : 10}`;
      return `${day} ${time}  ${count} x ${name}  $${((count * cents) / 100).toFixed(2)}`;
    }),
  );
  return `Till roll, week ${week}\n${lines.join("\n")}`;
}
