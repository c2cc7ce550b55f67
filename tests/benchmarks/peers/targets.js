// Usage: node targets.js [SECONDS]   Prints a row for each target, and fails if one is not met.
import { findCapacities, meetsLimits, isValidRun } from "./capacity.js";
import { runBenchmark, runColyseus, runHearsay, runInkjs, measureMedians } from "./runs.js";

const seconds = Number(process.argv[2] ?? 60);
console.log("| Measure | Hearsay | Peer | Ratio | Required | Goal | Meets |\n|---|---|---|---|---|---|---|");

/** @type {(value: number) => string} */
const formatNumber = (value) => value.toLocaleString("en", { maximumSignificantDigits: 3 });

/**
 * With a baseline, the targets apply to the ratio. An invalid run meets neither target.
 * @param {string} measure
 * @param {{ measured: number, baseline?: number, required: number, goal: number, isValid?: boolean }} result
 */
function reportResult(measure, { measured, baseline, required, goal, isValid = true }) {
  const value = measured / (baseline ?? 1);
  const meetsTarget = (/** @type {number} */ target) => isValid && (goal > required ? value >= target : value <= target);
  const status = meetsTarget(goal) ? "Goal" : meetsTarget(required) ? "Required" : "**Neither**";
  const comparison = baseline === undefined ? ["", ""] : [formatNumber(baseline), formatNumber(value)];
  console.log(`| ${[measure, formatNumber(measured), ...comparison, formatNumber(required), formatNumber(goal), status].join(" | ")} |`);
  if (!meetsTarget(required)) process.exitCode = 1;
}

/**
 * The goal's size is tried first.
 * @param {string} measure
 * @param {{ required: number, goal: number }} sizes
 * @param {(size: number) => boolean} passes
 */
function reportSize(measure, sizes, passes) {
  reportResult(measure, { measured: [sizes.goal, sizes.required].find(passes) ?? 0, ...sizes });
}

const [capacity, baselineCapacity] = findCapacities(seconds);
reportResult("Players on one core", { measured: capacity.players, baseline: baselineCapacity.players, required: 5, goal: 12 });

const [town, baselineTown] = measureMedians(() => runHearsay("town", 500, seconds), () => runColyseus(500, seconds));
const compareMetric = (/** @type {string} */ name) => ({ measured: town[name], baseline: baselineTown[name], isValid: isValidRun(town) });
reportResult("CPU for each of 500 players, µs/s", { ...compareMetric("cpu_us_per_player_s"), required: 1 / 4, goal: 1 / 8 });
reportResult("Payload to each of them, B/s", { ...compareMetric("down_bytes_per_player_s"), required: 2 / 5, goal: 1 / 5 });

const [busy] = measureMedians(() => runHearsay("town", 2000, seconds));
reportResult(`Press to line at 2,000 players, p99, ms (a commit's p99 is ${formatNumber(busy.commit_p99_ms)})`, {
  measured: busy.press_p99_ms, required: 40, goal: 15, isValid: isValidRun(busy),
});

const crowdMeetsLimits = (/** @type {import("./runs.js").Metrics} */ run) => meetsLimits(run) && run.down_bytes_per_player_s < 16000;
reportSize("Players in a crowd", { required: 1000, goal: 2000 }, (players) =>
  crowdMeetsLimits(runHearsay("crowd", players, 10)) && crowdMeetsLimits(measureMedians(() => runHearsay("crowd", players, seconds))[0]));

reportSize("NPCs on routines", { required: 10000, goal: 50000 }, (npcs) =>
  measureMedians(() => runBenchmark("npcs", "--npcs", npcs))[0].tick_p99_ms < 10);

const [memory] = measureMedians(() => runBenchmark("memory"));
reportResult("Memory for each player, kB", { measured: memory.kb_per_player, required: 32, goal: 8, isValid: memory.dropped === 0 });

const [rush] = measureMedians(() => runBenchmark("rush"));
reportResult("2,000 players joining at once, s", {
  measured: rush.joining_s, required: 3, goal: 0.7, isValid: rush.dropped === 0 && rush.tick_p99_ms <= 25,
});

const [replay] = measureMedians(() => runBenchmark("replay"));
reportResult("Replay, times real time", { measured: replay.exact_times_real, required: 2000, goal: 10000 });

const [large] = measureMedians(() => runBenchmark("check"));
reportResult("Check or start a large world, s", { measured: Math.max(large.check_data_s, large.start_s), required: 2, goal: 0.5 });

const [script, ink] = measureMedians(() => runBenchmark("script"), runInkjs);
reportResult("Lines of script a second", { measured: script.lines_per_s, baseline: ink.lines_per_s, required: 50, goal: 200 });

const [frame] = measureMedians(() => runBenchmark("frame"));
reportResult("A client's frame on a rainy night, p99, ms", { measured: frame.rainy_night_p99_ms, required: 16, goal: 8 });
