import { Variant } from "../gen/bura/v1/game_pb";
import type { DayStats } from "../gen/bura/v1/stats_pb";
import { admin, useRead } from "./admin-api";
import { Grid, Loading, Panel, wordsOf } from "./parts";

const REFRESH_MS = 15_000;
const VARIANTS = [Variant.THREE_CARD, Variant.FIVE_CARD, Variant.TWO_VS_TWO];

type Series = Record<string, (day: DayStats) => number>;

/** Bars by day, with the series side by side. */
function Chart({
  title,
  days,
  series,
  unit = "",
}: {
  title: string;
  days: DayStats[];
  series: Series;
  unit?: string;
}) {
  const lines = Object.entries(series);
  const most = Math.max(1, ...lines.flatMap(([, read]) => days.map(read)));
  const width = 0.85 / lines.length;
  return (
    <Panel title={title}>
      <small>
        {most.toLocaleString("en-GB")}
        {unit}
      </small>
      <svg
        class="chart"
        viewBox={`0 0 ${days.length} 1`}
        preserveAspectRatio="none"
        role="img"
        aria-label={`${title}, by day`}
      >
        {lines.map(([name, read], line) =>
          days.map((day, index) => (
            <rect
              key={`${name} ${day.date}`}
              class={`series-${line}`}
              x={index + line * width}
              y={1 - read(day) / most}
              width={width}
              height={read(day) / most}
            >
              <title>{`${day.date}, ${name}: ${read(day)}${unit}`}</title>
            </rect>
          )),
        )}
      </svg>
      <p class="row spread">
        <small>{days[0]?.date}</small>
        <small>today</small>
      </p>
      <p class="row">
        {lines.map(([name, read], line) => (
          <small key={name} class={`key series-${line}`}>
            {name}: {days.slice(-1).map(read)}
            {unit} today
          </small>
        ))}
      </p>
    </Panel>
  );
}

export function Overview() {
  const { answer: stats, error } = useRead(
    (options) => admin.getStats({}, options),
    [],
    REFRESH_MS,
  );
  if (!stats) return <Loading error={error} />;
  const { days, services, cohorts } = stats;
  const figures = {
    online: stats.playersOnline,
    seated: stats.playersPlaying,
    "live tables": stats.liveTables,
    "open reports": stats.openReports,
    "matches to screen": stats.unscreenedMatches,
  };
  const matches: Series = Object.fromEntries(
    VARIANTS.map((variant) => [
      wordsOf(Variant[variant]),
      (day: DayStats) => day.matches.find((each) => each.variant === variant)?.matches ?? 0,
    ]),
  );
  const uptime: Series = Object.fromEntries(
    services.map(({ name }) => [
      name,
      (day: DayStats) => Math.floor((day.uptime[name] ?? 0) * 1000) / 10,
    ]),
  );
  return (
    <>
      <ul class="figures">
        {Object.entries(figures).map(([name, count]) => (
          <li key={name}>
            <b>{count.toLocaleString("en-GB")}</b> {name}
          </li>
        ))}
        {services.map(({ name, up }) => (
          <li key={name} class={up ? "up" : "down"}>
            <b>{up ? "Up" : "Down"}</b> {name}
          </li>
        ))}
      </ul>
      <div class="cards">
        <Chart
          title="Players"
          days={days}
          series={{ active: (day) => day.active, "most seated": (day) => day.mostPlaying }}
        />
        <Chart
          title="Sign-ups"
          days={days}
          series={{ new: (day) => day.newAccounts, registered: (day) => day.registered }}
        />
        <Chart title="Matches" days={days} series={matches} />
        {days.some((day) => "database" in day.uptime) && (
          <Chart title="Uptime" days={days} series={uptime} unit="%" />
        )}
      </div>
      <Panel title="New accounts that come back">
        <Grid
          heads={["Week of", "Accounts", ...cohorts.slice(1).map((_, week) => `Week ${week + 1}`)]}
          rows={cohorts
            .filter(({ active }) => active[0])
            .map(({ week, active: [size = 1, ...later] }) => [
              week,
              size,
              ...later.map((count, index) => (
                <span key={index}>
                  <meter value={count / size} /> {Math.round((100 * count) / size)}%
                </span>
              )),
            ])}
        />
      </Panel>
    </>
  );
}
