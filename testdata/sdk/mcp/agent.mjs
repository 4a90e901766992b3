// Calls both servers. Extra lists shift the request ids.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const { PYTHON, TICKETS_URL, BEARER } = process.env;
for (const transport of [
  new StdioClientTransport({ command: "tooltape", args: ["mcp", "tickets", "--", PYTHON, "server.py"] }),
  new StreamableHTTPClientTransport(new URL(TICKETS_URL), { requestInit: { headers: { Authorization: BEARER } } }),
]) {
  const client = new Client({ name: "agent", version: process.argv[2] });
  await client.connect(transport);
  for (let i = 0; i < Number(process.argv[2]); i++) await client.listTools();
  const calls = ["a", "b"].map((title) => client.callTool({ name: "open_ticket", arguments: { title } }));
  for (const result of await Promise.all(calls)) console.log(result.content[0].text);
  await client.close();
}
