// Tests that run at once and ask the same question, tagged by the Node recipe.

import { withCase } from "./tape.mjs";
import { appendFileSync } from "node:fs";
import { describe, test } from "node:test";
import { chat, gemini, messages, responses } from "./agent.mjs";

describe("weather", { concurrency: true }, () => {
  for (const api of [chat, responses, messages, gemini]) {
    for (const name of [`${api.name} plain`, `${api.name} 東京, 100%\n`]) {
      test(name, () => withCase(name, async () => {
        const answer = await api("Weather in Oslo");
        await fetch(process.env.BYSTANDER);
        appendFileSync("answers", JSON.stringify([name, answer]) + "\n");
      }));
    }
  }
});
