"""Twenty tests that open with the same prompt, and note the answers they get."""

import json
import os

import httpx2
import pytest

import app

APIS = [app.chat, app.responses_async, app.messages, app.messages_async, app.gemini, app.gemini_async]


@pytest.fixture
def converse(request):
    def run(api):
        first = api("Hello")
        second = api(f"You said: {first}")
        assert first in second
        with open("answers", "a") as file:
            file.write(json.dumps([request.node.nodeid, second]) + "\n")

    return run


@pytest.mark.parametrize("label", ["a b", "A B", "../é\n100% "])
@pytest.mark.parametrize("api", APIS)
def test_greeting(converse, api, label):
    converse(api)


def test_größe_東京(converse):
    converse(app.chat)


def test_other_server(converse):
    httpx2.get(os.environ["BYSTANDER"]).raise_for_status()
    converse(app.chat)
