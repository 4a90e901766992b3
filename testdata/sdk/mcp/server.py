"""An MCP server with side effects. With the argument "http" it prints its address."""

import socket
import sys
import uuid

import uvicorn
from mcp.server.mcpserver import Context, MCPServer
from pydantic import BaseModel

server = MCPServer("tickets", log_level="ERROR")


class Consent(BaseModel):
    given: bool


@server.tool()
async def open_ticket(title: str, ctx: Context) -> str:
    await ctx.report_progress(1, 2)
    if title == "ask":
        await ctx.elicit("Open it?", Consent)
    with open("opened", "a") as opened:
        print(title, file=opened)
    return str(uuid.uuid4())


if sys.argv[1:] == ["http"]:
    listener = socket.create_server(("127.0.0.1", 0))
    print(f"http://127.0.0.1:{listener.getsockname()[1]}/mcp", flush=True)
    uvicorn.Server(uvicorn.Config(server.streamable_http_app(), log_level="error")).run([listener])
else:
    server.run()
