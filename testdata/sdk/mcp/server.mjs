// An MCP server with side effects. With the argument "http" it prints its address.
import { randomUUID } from "node:crypto";
import { appendFileSync } from "node:fs";
import { createServer } from "node:http";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { McpServer, createMcpHandler, fromJsonSchema } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

function tickets() {
  const server = new McpServer({ name: "tickets", version: "1" });
  const inputSchema = fromJsonSchema({ type: "object", properties: { title: { type: "string" } } });
  server.registerTool("open_ticket", { inputSchema }, ({ title }) => {
    appendFileSync("opened", title + "\n");
    return { content: [{ type: "text", text: randomUUID() }] };
  });
  return server;
}

if (process.argv[2] === "http") {
  const listener = createServer(toNodeHandler(createMcpHandler(tickets)));
  listener.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${listener.address().port}/mcp`));
} else {
  serveStdio(tickets);
}
