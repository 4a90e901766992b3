"""Calls both servers in both eras of the protocol. Extra lists shift the request ids."""

import asyncio
import os
import sys

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from mcp.types import ElicitResult


async def consent(context, params):
    print("asked")
    return ElicitResult(action="accept", content={"given": True})


async def progress(done, total, message):
    print("progress")


async def use(server, mode, titles):
    async with Client(server, mode=mode, elicitation_callback=consent) as client:
        for _ in range(int(sys.argv[1])):
            await client.list_tools(cache_mode="bypass")
        calls = [client.call_tool("open_ticket", {"title": title}, progress_callback=progress) for title in titles]
        for result in await asyncio.gather(*calls):
            print(client.protocol_version, result.content[0].text)


async def main():
    stdio = StdioServerParameters(command="tooltape", args=["mcp", "tickets", "--", os.environ["INTERPRETER"], os.environ["SERVER"]])
    for mode, titles in ("legacy", ["a", "b", "ask"]), ("auto", ["a", "b"]):
        http = httpx2.AsyncClient(headers={"Authorization": os.environ["BEARER"]}, timeout=60)
        await use(stdio, mode, titles)
        await use(streamable_http_client(os.environ["TICKETS_URL"], http_client=http), mode, titles)


asyncio.run(main())
