// Runs a streamed tool loop with each official SDK, for each city in argv.
//
// It knows nothing of tooltape: the clients take their address and key from the
// environment. Each line of output is a JSON list: API, city, answer or error.

import Anthropic from "@anthropic-ai/sdk";
import { ApiError, GoogleGenAI } from "@google/genai";
import OpenAI from "openai";

const model = "scripted";
const schema = { type: "object", properties: { city: { type: "string" } }, required: ["city"] };
const forecast = ({ city }) => `18 °C in ${city}`;

export async function chat(question) {
  const client = new OpenAI();
  const tools = [{ type: "function", function: { name: "forecast", parameters: schema } }];
  const messages = [{ role: "user", content: question }];
  for (;;) {
    const message = await client.chat.completions.stream({ model, tools, messages }).finalMessage();
    if (!message.tool_calls?.length) return message.content;
    messages.push(message);
    for (const call of message.tool_calls) {
      messages.push({ role: "tool", tool_call_id: call.id, content: forecast(JSON.parse(call.function.arguments)) });
    }
  }
}

export async function responses(question) {
  const client = new OpenAI();
  const tools = [{ type: "function", name: "forecast", parameters: schema, strict: false }];
  const input = [{ role: "user", content: question }];
  for (;;) {
    const { output } = await client.responses.stream({ model, tools, input }).finalResponse();
    const calls = output.filter((item) => item.type === "function_call");
    if (!calls.length) return output.at(-1).content[0].text;
    input.push(...output);
    for (const call of calls) {
      input.push({ type: "function_call_output", call_id: call.call_id, output: forecast(JSON.parse(call.arguments)) });
    }
  }
}

export async function messages(question) {
  const client = new Anthropic();
  const tools = [{ name: "forecast", input_schema: schema }];
  const history = [{ role: "user", content: question }];
  for (;;) {
    const { content } = await client.messages.stream({ model, max_tokens: 99, tools, messages: history }).finalMessage();
    const calls = content.filter((block) => block.type === "tool_use");
    if (!calls.length) return content.at(-1).text;
    const results = calls.map((call) => ({ type: "tool_result", tool_use_id: call.id, content: forecast(call.input) }));
    history.push({ role: "assistant", content }, { role: "user", content: results });
  }
}

export async function gemini(question) {
  const tools = [{ functionDeclarations: [{ name: "forecast", parametersJsonSchema: schema }] }];
  const session = new GoogleGenAI({}).chats.create({ model, config: { tools } });
  for (let message = question; ; ) {
    const parts = [];
    for await (const chunk of await session.sendMessageStream({ message })) parts.push(...chunk.candidates[0].content.parts);
    const calls = parts.flatMap((part) => part.functionCall ?? []);
    if (!calls.length) return parts.map((part) => part.text).join("");
    message = calls.map(({ name, args }) => ({ functionResponse: { name, response: { output: forecast(args) } } }));
  }
}

for (const city of process.argv.slice(2)) {
  for (const api of [chat, responses, messages, gemini]) {
    const result = await api(`Weather in ${city}`).catch((error) => {
      if ([OpenAI.APIError, Anthropic.APIError, ApiError].some((kind) => error instanceof kind)) return error.message;
      throw error;
    });
    console.log(JSON.stringify([api.name, city, result]));
  }
}
