// A streamed two-turn tool loop through Node's fetch, to a host that is fixed in
// the code. Run it only where there is no network, as the tests do.
import OpenAI from "openai";

const client = new OpenAI({ baseURL: "https://api.deepseek.com", apiKey: process.env.DEEPSEEK_API_KEY });
const forecast = {
  name: "forecast",
  parameters: { type: "object", properties: { city: { type: "string" } } },
  parse: JSON.parse,
  function: ({ city }) => `18 C in ${city}`,
};
const runner = client.chat.completions.runTools({
  model: "scripted",
  stream: true,
  messages: [{ role: "user", content: "Weather in Oslo" }],
  tools: [{ type: "function", function: forecast }],
});
console.log(await runner.finalContent());
