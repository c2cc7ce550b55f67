// Plays story.ink as `hearsay-bench script` plays story.yarn, and prints one JSON line.
import { readFileSync } from "node:fs";
import { Compiler } from "inkjs/full";

const story = new Compiler(readFileSync(new URL("story.ink", import.meta.url), "utf8")).Compile();
let choices = 0;

function measureLinesPerSecond(milliseconds) {
  const start = performance.now();
  let lines = 0;
  for (; performance.now() - start < milliseconds; lines++) {
    if (!story.canContinue) story.ChooseChoiceIndex(choices++ % 2);
    story.Continue();
  }
  return (1000 * lines) / (performance.now() - start);
}

measureLinesPerSecond(2000); // Warms up the JIT.
console.log(JSON.stringify({ lines_per_s: Math.round(measureLinesPerSecond(3000)) }));
