"""One test for each HTTP stack that the pytest recipe tags."""

import asyncio

import clients


def test_httpx():
    assert "18 C" in clients.groq()


def test_urllib3():
    assert "18 C" in clients.bedrock()


def test_aiohttp():
    assert "18 C" in asyncio.run(clients.vertex())
