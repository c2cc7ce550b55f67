// Finds how many players each server sustains in the town benchmark, and plots the search.
import { execFileSync } from "node:child_process";
import { buildDirectory, runColyseus, runHearsay, measureMedians } from "./runs.js";

/** @typedef {import("./runs.js").Metrics} Metrics */
/** @typedef {(players: number, seconds: number) => Metrics} TownBenchmark */

const PROBE_SECONDS = 10;

/** @type {(run: Metrics) => boolean} */
export const isValidRun = (run) => run.dropped === 0 && run.fidelity >= 0.99 && run.kept_up === 1;

/** @type {(run: Metrics) => boolean} */
export const meetsLimits = (run) => isValidRun(run) && run.tick_p99_ms <= 25 && run.cpu_percent <= 70;

/** @type {(players: number) => number} */
const roundPlayerCount = (players) => Number(players.toPrecision(2));

/**
 * Doubles the player count from `initialCount` until a run fails, and then bisects three times.
 * @type {(town: TownBenchmark, initialCount: number) => { players: number, probes: Metrics[] }}
 */
function searchCapacity(town, initialCount) {
  /** @type {Metrics[]} */
  const probes = [];
  const passes = (/** @type {number} */ players) => {
    probes.push({ ...town(players, PROBE_SECONDS), players });
    return meetsLimits(probes[probes.length - 1]);
  };

  let [maxPassing, minFailing] = [0, initialCount];
  while (passes(minFailing)) [maxPassing, minFailing] = [minFailing, 2 * minFailing];
  for (let iteration = 0; iteration < 3; iteration++) {
    const middle = roundPlayerCount((maxPassing + minFailing) / 2);
    [maxPassing, minFailing] = passes(middle) ? [middle, minFailing] : [maxPassing, middle];
  }
  return { players: maxPassing, probes: probes.sort((a, b) => a.players - b.players) };
}

/** @type {(measured: Metrics[], baseline: Metrics[]) => void} */
function plotTickTimes(measured, baseline) {
  const formatPoints = (/** @type {Metrics[]} */ runs) => runs.map((run) => `${run.players} ${run.tick_p99_ms}\n`).join("");
  execFileSync("gnuplot", {
    input: `set terminal svg size 640,360 background "white"
      set output '${buildDirectory}/ticks.svg'
      set xlabel "Players"; set ylabel "Tick, p99 (ms)"; set xrange [0:*]; set yrange [0:60]
      set grid; set key above; set style data linespoints
      plot "-" title "Hearsay" pt 7, "-" title "Colyseus" pt 5, 25 title "Limit" dt 2 lc "gray40"
${formatPoints(measured)}e\n${formatPoints(baseline)}e\n`,
  });
}

/**
 * Returns each server's metrics at its capacity. The player count that the short probes found is
 * reduced until runs of `seconds` also pass.
 * @type {(seconds: number) => Metrics[]}
 */
export function findCapacities(seconds) {
  /** @type {TownBenchmark[]} */
  const benchmarks = [(players, duration) => runHearsay("town", players, duration), runColyseus];
  const searches = [searchCapacity(benchmarks[0], 1000), searchCapacity(benchmarks[1], 250)];
  plotTickTimes(searches[0].probes, searches[1].probes);

  const found = measureMedians(...benchmarks.map((town, serverIndex) => () => town(searches[serverIndex].players, seconds)));
  return found.map((metrics, serverIndex) => {
    for (let players = searches[serverIndex].players; !meetsLimits(metrics); ) {
      players = roundPlayerCount(0.9 * players);
      [metrics] = measureMedians(() => benchmarks[serverIndex](players, seconds));
    }
    return metrics;
  });
}
