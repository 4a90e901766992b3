// Calls both servers in both eras of the protocol. Extra lists shift the request ids.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const { INTERPRETER, SERVER, TICKETS_URL, BEARER } = process.env;

async function use(transport, mode) {
  const client = new Client({ name: "agent", version: process.argv[2] }, { versionNegotiation: { mode } });
  await client.connect(transport);
  for (let i = 0; i < Number(process.argv[2]); i++) await client.listTools(undefined, { cacheMode: "bypass" });
  const calls = ["a", "b"].map(async (title) => {
    const result = await client.callTool({ name: "open_ticket", arguments: { title } });
    console.log(client.getNegotiatedProtocolVersion(), title, result.content[0].text);
  });
  await Promise.all(calls);
  await client.close();
}

for (const mode of ["legacy", "auto"]) {
  await use(new StdioClientTransport({ command: "tooltape", args: ["mcp", "tickets", "--", INTERPRETER, SERVER] }), mode);
  await use(new StreamableHTTPClientTransport(new URL(TICKETS_URL), { requestInit: { headers: { Authorization: BEARER } } }), mode);
}
