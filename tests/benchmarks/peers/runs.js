// Runs Hearsay's benchmarks and the baselines. Each program prints one line of JSON.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

/** @typedef {Record<string, number>} Metrics */

const scriptDirectory = fileURLToPath(new URL(".", import.meta.url));
export const buildDirectory = fileURLToPath(new URL("../../../build", import.meta.url));

/** @type {(program: string, args: (string | number)[], env?: object) => Metrics} */
function runProgram(program, args, env = {}) {
  const line = execFileSync(program, args.map(String), { cwd: scriptDirectory, env: { ...process.env, ...env } }).toString();
  process.stderr.write(`${args.join(" ")}: ${line}`);
  return JSON.parse(line);
}

/** @type {(...args: (string | number)[]) => Metrics} */
export const runBenchmark = (...args) => runProgram(`${buildDirectory}/bin/hearsay-bench`, args);

/** @type {() => Metrics} */
export const runInkjs = () => runProgram(process.execPath, ["ink.js"]);

/**
 * Bots that fall behind generate too little load, so `kept_up` is 0 for such a run.
 * @type {(world: string, players: number, seconds: number) => Metrics}
 */
export function runHearsay(world, players, seconds) {
  const metrics = runBenchmark(world, "--players", players, "--seconds", seconds);
  return { ...metrics, kept_up: Number(metrics.round_p99_ms <= 50 && hasEnoughPresses(metrics, players, seconds)) };
}

/** @type {(players: number, seconds: number) => Metrics} */
export function runColyseus(players, seconds) {
  const metrics = runProgram(process.execPath, ["colyseus/run.js", players], { WINDOW_S: seconds });
  const kept_up = Number(hasEnoughPresses(metrics, players, seconds));

  // The Colyseus server exits if a bot is dropped, and it sends every position at every tick.
  return { ...metrics, players, cpu_percent: metrics.cpu_pct, dropped: 0, fidelity: 1, kept_up };
}

/** @type {(metrics: Metrics, players: number, seconds: number) => boolean} */
const hasEnoughPresses = (metrics, players, seconds) => metrics.presses >= 0.95 * players * (seconds / 2);

/**
 * Calls each of `runs` three times, interleaved, and returns the median metrics of each.
 * @type {(...runs: (() => Metrics)[]) => Metrics[]}
 */
export function measureMedians(...runs) {
  const rounds = [1, 2, 3].map(() => runs.map((run) => run()));
  return runs.map((_, serverIndex) => {
    const median = (/** @type {string} */ name) => rounds.map((round) => round[serverIndex][name]).sort((a, b) => a - b)[1];
    return Object.fromEntries(Object.keys(rounds[0][serverIndex]).map((name) => [name, median(name)]));
  });
}
