// A streamed two-turn tool loop with Vercel's AI SDK and its Google provider, whose
// host is fixed. Run it only where there is no network, as the tests do.
import { google } from "@ai-sdk/google";
import { stepCountIs, streamText, tool } from "ai";
import { z } from "zod";

const forecast = tool({ inputSchema: z.object({ city: z.string() }), execute: ({ city }) => `18 C in ${city}` });
const result = streamText({ model: google(process.argv[2]), prompt: "Weather in Oslo", tools: { forecast }, stopWhen: stepCountIs(2) });
console.log(await result.text);
