"""Holds request bodies against the official SDKs' types, allowing no unknown field.

Each line of standard input is {"api": ..., "name": ..., "body": ...}. Each body
that does not fit gives a line of output.
"""

import collections.abc
import json
import sys
import types
import typing

import typing_extensions
from anthropic.types.message_create_params import MessageCreateParamsStreaming
from openai.types.chat.completion_create_params import CompletionCreateParamsStreaming
from openai.types.responses.response_create_params import ResponseCreateParamsStreaming

REQUESTS = {
    "anthropic": MessageCreateParamsStreaming,
    "chat": CompletionCreateParamsStreaming,
    "responses": ResponseCreateParamsStreaming,
}


def misfits(value, kind, path):
    origin, args = typing.get_origin(kind), typing.get_args(kind)
    if origin in (typing.Required, typing.Annotated):
        return misfits(value, args[0], path)
    if origin in (typing.Union, types.UnionType):
        # The likeliest branch is the one whose first misfit lies deepest.
        branches = [misfits(value, branch, path) for branch in args]
        return [] if [] in branches else min(branches, key=lambda found: (-found[0].split()[0].count("."), len(found)))
    if typing_extensions.is_typeddict(kind) and isinstance(value, dict):
        fields = typing.get_type_hints(kind, include_extras=True)
        found = [f"{path}.{name} is missing" for name, field in fields.items()
                 if typing.get_origin(field) is typing.Required and name not in value]
        for name, item in value.items():
            found += misfits(item, fields[name], f"{path}.{name}") if name in fields else [f"{path}.{name} is unknown"]
        return found
    if origin in (list, collections.abc.Iterable, collections.abc.Sequence) and isinstance(value, list):
        return [m for i, item in enumerate(value) for m in misfits(item, args[0], f"{path}.{i}")]
    if origin is typing.Literal:
        fits = value in args
    elif kind is float:
        fits = isinstance(value, (int, float))
    else:
        fits = kind is object or (origin or kind) is type(value)
    return [] if fits else [f"{path} has the wrong type or value"]


for line in sys.stdin:
    request = json.loads(line)
    for misfit in misfits(request["body"], REQUESTS[request["api"]], "$"):
        print(f"{request['name']}: {misfit}")
