// Calls both servers with version 1 of the SDK, which knows only the era of handshakes.
// Extra lists shift the request ids.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { LATEST_PROTOCOL_VERSION } from "@modelcontextprotocol/sdk/types.js";

const { INTERPRETER, SERVER, TICKETS_URL, BEARER } = process.env;
for (const transport of [
  new StdioClientTransport({ command: "tooltape", args: ["mcp", "tickets", "--", INTERPRETER, SERVER] }),
  new StreamableHTTPClientTransport(new URL(TICKETS_URL), { requestInit: { headers: { Authorization: BEARER } } }),
]) {
  const client = new Client({ name: "agent", version: process.argv[2] });
  await client.connect(transport);
  for (let i = 0; i < Number(process.argv[2]); i++) await client.listTools();
  const calls = ["a", "b"].map((title) => client.callTool({ name: "open_ticket", arguments: { title } }));
  for (const result of await Promise.all(calls)) console.log(LATEST_PROTOCOL_VERSION, result.content[0].text);
  await client.close();
}
